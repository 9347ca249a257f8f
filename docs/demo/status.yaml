format: 1
protocol: plan
id: demo
phase: passed
rounds:
  current: 2
  max: 5
audits:
  current: 2
  max: 3
  grant: 3
status:
  backend:
    draft: complete
    review: complete
    refine: complete
  data:
    draft: complete
    review: complete
    refine: complete
  testing:
    draft: complete
    review: complete
    refine: complete
request:
  title: Let short links expire
  issue: null
  by: Plan Council demo
base:
  ref: main
  commit: f89dce54ed3e66b85be046957fc523fd67052d70
previous: null
seating:
  fixed: []
  custom: {}
amendments: []
instructions: []
strategies: 1
designs: 2
strategy:
  title: Let short links expire
  intent: People who share links for downloads and sign-ups need them to stop working after a time that they choose. Today a link lives for ever, and the only answers are a redirect and 404.
  requirements:
    - text: "`POST /links` takes an optional lifetime, after which the link no longer redirects."
      id: R-1
    - text: An expired link answers differently from a code that never existed.
      id: R-2
    - text: Links in today's `links.json`, and new ones with no lifetime, work as they do now.
      id: R-3
  outOfScope:
    - Changing or extending a link's lifetime.
    - Deleting links.
  choices:
    - question: Does a link with no lifetime expire?
      options:
        - No. Nothing changes for today's callers.
        - Yes, after a default. Forgotten links die, but every caller is affected.
      id: Q-1
  questions: []
  roster:
    - focus: "The HTTP contract: the new field, its validation, and each answer."
      name: backend
    - focus: How expiry is stored in `links.json`, and how today's file still opens.
      name: data
    - focus: Showing expiry without waiting for it.
      name: testing
security:
  threats:
    - text: A lifetime such as `"60"` or `1e308` yields a wrong or unstorable date, and so a link that never expires.
      category: tampering
      id: T-1
    - text: The answer for an expired link reveals the target that its owner meant to withdraw.
      category: information disclosure
      id: T-2
  constraints:
    - text: A lifetime is a whole number of seconds from 1 to ten years. Anything else is refused, and nothing is stored.
      answers:
        - T-1
      id: SC-1
    - text: No header or body of the answer for an expired link contains its URL.
      answers:
        - T-2
      id: SC-2
reviews:
  - round: 1
    by: backend
    alignment: |-
      data: It gives me just what I asked for.

      testing: It fits, apart from how the clock is faked.
    strengths: 2
  - round: 1
    by: data
    alignment: |-
      backend: It uses my `find` as I meant it.

      testing: It fits, but leaves R-3 unproven.
    strengths: 2
  - round: 1
    by: testing
    alignment: |-
      backend: It fits, once the redirect is one that browsers do not keep.

      data: It needs nothing of my plan.
    strengths: 2
  - round: 2
    by: backend
    alignment: "data: It needs no change to keep expired links."
    strengths: 0
  - round: 2
    by: data
    alignment: "backend: We now agree."
    strengths: 1
agreements:
  backend: 1
  data: 2
  testing: 1
objectionsRaised: 4
ledger:
  - id: O-1
    round: 1
    raisedIn: review
    raiser: backend
    author: testing
    severity: concern
    quote: Give `createApp` a second parameter
    claim: A `now` parameter widens `createApp` for the tests' sake alone.
    evidence: "`src/main.js` is its only other caller, and `node:test` can mock `Date`."
    remedy: Use `t.mock.timers` and leave the signature alone.
    file: draft-testing.md
    posts:
      - round: 1
        by: testing
        move: declined
        text: Mocking `Date` changes it for the HTTP server and `fetch` too, which share the test's process. A default parameter changes no caller.
  - id: O-2
    round: 1
    raisedIn: review
    raiser: data
    author: backend
    severity: blocker
    quote: Expired links stay in the store.
    claim: Expired links are never removed, so the file grows without end.
    evidence: Each `add` rewrites all of `links.json` synchronously, dead entries included.
    remedy: Drop expired entries whenever the file is written.
    file: draft-backend.md
    posts:
      - round: 1
        by: backend
        move: declined
        text: A removed link would answer 404, against R-2, and `add` could give its code to another URL. Nothing is removed today either, so the file grows no faster.
      - round: 2
        by: data
        move: withdrawn
        text: "`add` avoids only the codes still in the map, so removal could send an old link to a stranger's URL. That is worse than a larger file."
  - id: O-3
    round: 1
    raisedIn: review
    raiser: data
    author: testing
    severity: concern
    quote: Add the boundary cases and each bad lifetime
    claim: No test opens a `links.json` in today's format.
    evidence: The `start` helper always begins with no file, so R-3 could break unseen.
    remedy: Add a store test that loads a file of plain strings.
    file: draft-testing.md
    posts:
      - round: 1
        by: testing
        move: adopted
        text: A new `test/store.test.js` loads a file in today's format, and checks that it is written back unchanged.
  - id: O-4
    round: 1
    raisedIn: review
    raiser: testing
    author: backend
    severity: blocker
    quote: any other link redirects as it does today
    claim: Today's redirect is a 301, which browsers keep, so anyone who used a link once would never see it expire.
    evidence: "`src/server.js` sends 301 with no `cache-control`. Our tests use `fetch`, which has no cache, so they would pass."
    remedy: "Answer 302 with `cache-control: no-store` for a link that expires."
    file: draft-backend.md
    posts:
      - round: 1
        by: backend
        move: adopted
        text: "Expiring links now answer 302 with `cache-control: no-store`; the others keep their 301."
consensus:
  - round: 1
    level: partial
    movement: null
    open:
      - O-2
  - round: 2
    level: full
    movement: converging
    open: []
council: null
decided: []
accepted: []
steps:
  - id: S-1
    title: Store an optional expiry
    digest: 23e14ce5056c01b7
  - id: S-2
    title: Accept and enforce a lifetime
    digest: 4cca372f3b6d92de
  - id: S-3
    title: Export through the store
    digest: 1aa2733b68ebd54e
stepsNumbered: 3
revised: null
overview:
  summary: "`POST /links` takes an optional `ttlSeconds`. Once that has passed, the link answers 410 Gone. Links with no lifetime, including all that exist today, are stored and served exactly as before, so there is no migration."
  traps:
    - fact: Browsers keep a 301, so a link that answers one can never expire for them. `fetch` has no cache, so no test would notice.
      path: src/server.js
      line: 15
    - fact: The CSV export parses `links.json` by itself and takes every value for a string, so it crashes on the first object.
      path: scripts/export.js
      line: 6
    - fact: A code is free again as soon as it leaves the map, so tidying away expired links could send them to other URLs.
      path: src/store.js
      line: 11
citations:
  03_architecture.md:
    - quote: while (links.has(code))
      path: src/store.js
  master-plan.md:
    - quote: response.writeHead(301
      path: src/server.js
    - quote: url.replaceAll(
      path: scripts/export.js
    - quote: while (links.has(code))
      path: src/store.js
audit:
  verdict: PASS
  summary: The plan does what was asked, and keeps today's links and the export working.
  findings: []
since: 2026-01-01T00:00:00Z
halt: null
haltedAt: null
lease: null
budgetUsd: 10
usage:
  planner:
    calls: 2
    input: 0
    cacheWrite: 0
    cacheRead: 0
    output: 0
    usd: 0
    uncachedUsd: 0
  security-counsel:
    calls: 2
    input: 0
    cacheWrite: 0
    cacheRead: 0
    output: 0
    usd: 0
    uncachedUsd: 0
  specialist:
    calls: 19
    input: 0
    cacheWrite: 0
    cacheRead: 0
    output: 0
    usd: 0
    uncachedUsd: 0
  architect:
    calls: 3
    input: 0
    cacheWrite: 0
    cacheRead: 0
    output: 0
    usd: 0
    uncachedUsd: 0
  implementation-engineer:
    calls: 3
    input: 0
    cacheWrite: 0
    cacheRead: 0
    output: 0
    usd: 0
    uncachedUsd: 0
  master-planner:
    calls: 2
    input: 0
    cacheWrite: 0
    cacheRead: 0
    output: 0
    usd: 0
    uncachedUsd: 0
  auditor:
    calls: 4
    input: 0
    cacheWrite: 0
    cacheRead: 0
    output: 0
    usd: 0
    uncachedUsd: 0
handled:
  - cli-00000000-0000-0000-0000-000000000000
edits: []
words: {}
digests:
  01_strategy.md: f0973eb937239193283293763c5e0fa4ba61f3f1a918d32239a4c11e36cfcab0
  02_security_constraints.md: 919701f377949b333fbeae94ff2a58df5f1ebc4ef420312a1f7df314bf8c8c0a
  03_architecture.md: 0c6a8c9c43e8e862ddaa5403e4bb0211de675bdde2ae30f9df139773e807a6a2
  04_implementation_specs.md: 41e1290075498ca0868156b2abaa729fd0a0de4f18accbd4d7f80c536f604e26
  05_final_audit.md: 385dcb8db14b55c73a6ab69d21dd73deef385cbd007b149862bbf483eda47200
  consensus-round1.md: 04fda02f4e7d1ad7559b4abd4de3ebfb6129058a0dafbd30a72247ef47b862c4
  consensus-round2.md: ec11c98eda76902428e67d0c6320f2a528b97cd9cdffd0219fa78825a12c0a4b
  context.md: a22dd7e39b450f21d7d3a837e4a38164fcc6fd72fa5802d510d8806cf7e8357d
  draft-backend.md: e823391d0a3ef0608eaa398268674194c6dd66c9554d3da074b6f431b52b13bf
  draft-data.md: 51e27f8d8f597cc4bffe4df31d038d384c39ec3b85b74d1c652d9ada3d626e45
  draft-testing.md: 0eb1344a2ef03506d345338b29e78e1af326ca1b526d9467f03ed3cfa306a0c2
  master-plan.md: 3a180bad3944c55a543f24652c6fbd4eb741596d0628215f7af65bb34f23cd28
  plan.json: d025aaca282eb1ef5a4c1bb39f53bfb31bab462399f0417e72cc7e9db66a4cdd
  refined-backend-round1.md: 680ca36f954629e983853c2219aa55f49a844d5a3158d3389e21e7eaf2c6214d
  refined-backend-round2.md: c09cdb857d6d1940ac5e2bec215418769086e182d65d4b870317588a20d5e12e
  refined-data-round1.md: ba354ae8049d6bee6d58720061a08c56aad8c072db806be6639643dca5688a59
  refined-data-round2.md: 27f099db48badc3f61f6edf65f9bba32f51fa8cb62c8832436a4e412a2826646
  refined-testing-round1.md: e1bf66521ca365e79df27817cdb2612b3d8c030ce7309cf3426ef1279595aa23
  review-backend-round2.md: 456107a4e4fbd16f43e7c36fd33666605712551c68f8f8862a4d6a818041ca75
  review-backend.md: ccf58759bdf4433014be170ba4f165d6b8071b39cdd218b7d18549874cd4f25d
  review-data-round2.md: b2cb8b93a50d00d20584c9d3439be3d8ba858e1975069469d8c5583710e0e511
  review-data.md: 88647f6686f4f87a024cc8fdcb4a7dbdaa847d512a1a29f2dee60dcbb812cdfc
  review-testing.md: 0e315525cb5917c5eaec4cbefcc33bff5ad5a9cabf0410f9bd6c104d30ced4fa
