format: 2
protocol: plan
state:
  id: demo
  phase: passed
  rounds:
    current: 2
    max: 5
  audits:
    current: 1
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
  reviews:
    - round: 1
      by: backend
      alignment: I followed one link through a browser and through a crash. Either way it can outlive its expiry.
      strengths: 2
    - round: 1
      by: data
      alignment: The HTTP side is better than mine. But the stored format has two readers that the plan forgets, the export and the last release.
      strengths: 2
    - round: 2
      by: data
      alignment: I traced the rollback through today's handler for both designs, and mine fails the worse way.
      strengths: 1
  plans: {}
  refined: {}
  yields: {}
  plan:
    title: Let short links expire
    summary: "`POST /links` takes an optional `ttlSeconds`, and once that has passed the link answers 410 Gone. A link that expires is stored as `{ url, expiresAt }`. Every other link stays the bare string that it is today, so there is nothing to migrate."
    choices:
      - question: Should `npm run export` still list a link that has expired?
        options:
          - Yes. It prints every link, as the README says, so it remains a full list of what was handed out.
          - No. The CSV is then safe to pass on, but it loses rows as time goes by.
        id: Q-1
    behaviour: |-
      | Request | Answer |
      |---|---|
      | `POST /links`, `ttlSeconds` absent or a whole number from 1 to 315,360,000 (ten years) | 201, as today |
      | `POST /links`, any other `ttlSeconds` | 400 |
      | `GET` a link with no lifetime | 301, as today |
      | `GET` a link before its expiry | 302, `cache-control: no-store` |
      | `GET` a link at or after its expiry | 410, `{ "error": "link expired" }` |
    steps:
      - title: Store an optional expiry
        files:
          - path: src/store.js
            action: change
          - path: src/server.js
            action: change
          - path: scripts/export.js
            action: change
          - path: test/store.test.js
            action: create
        details: "`add(url, expiresAt)` saves the object when it is given an expiry, in epoch milliseconds, and the bare URL otherwise. `find` returns `{ url, expiresAt }` for both shapes, and still `undefined` for an unknown code. The handler redirects to the result's `url`, and the export prints `value.url ?? value` for each entry."
        traps:
          - fact: A code is free again as soon as it leaves the map, so never remove an expired link. Its code could be given to another URL.
            quote: while (links.has(code))
            path: src/store.js
            line: 11
          - fact: The export parses `links.json` by itself and takes every value for a string, so it would crash on the first object.
            quote: url.replaceAll(
            path: scripts/export.js
            line: 6
        tests:
          - "Add a link with an expiry, and open the file again: `find` gives the same `url` and `expiresAt`."
          - 'Run the export on a file with both shapes: the header, and one `code,"url"` row for each link.'
          - 'Open a file that holds `{"abcd":"https://example.com/"}`, and add a link: `abcd` is still found, and still stored as a string.'
        dependsOn: []
        shipsWith: []
        covers:
          - R-3
        permissions:
          network: []
          secrets: []
          writesOutside: []
        id: S-1
      - title: Accept and enforce a lifetime
        files:
          - path: src/server.js
            action: change
          - path: test/server.test.js
            action: change
          - path: README.md
            action: change
        details: Give `createApp` a second parameter, `now = Date.now`, so that tests can move the clock. Check `ttlSeconds` after the URL, and store `now() + ttlSeconds * 1000`. Add the field and the new answers to the README's table.
        traps:
          - fact: Browsers keep a 301, so a link that has once answered one never expires for them. Node's `fetch` has no cache, so only a test of the status and header would notice.
            quote: response.writeHead(301
            path: src/server.js
            line: 15
          - fact: "`body` is `null` when the JSON is malformed, and only the URL check allows for that."
            quote: catch(() => null)
            path: src/server.js
            line: 7
        tests:
          - "`ttlSeconds: 60`, 59,999 ms later: 302 to the URL, with `cache-control: no-store`."
          - "One millisecond after that: 410, with the URL in no header and not in the body."
          - '`0`, `1.5`, `"60"`, `null` and `315360001`, on a new store: 400 each, and its file is never created.'
        dependsOn:
          - S-1
        shipsWith: []
        covers:
          - R-1
          - R-2
          - SC-1
        permissions:
          network: []
          secrets: []
          writesOutside: []
        id: S-2
    verify:
      - - npm
        - test
    notDoing:
      - Changing a link's lifetime after it is made.
    risks:
      - Today's code can neither serve nor export a link with a lifetime. Before a rollback, take those entries out of `links.json`.
    breaking: false
  chosen: backend
  instructed: []
  ledger:
    - id: O-1
      round: 1
      raisedIn: review
      raiser: backend
      author: data
      severity: blocker
      quote: any other redirects as it does today
      claim: Today's redirect is a 301, which browsers keep, so whoever has used a link once never sees it expire.
      evidence: "`src/server.js:15` sends 301 with no `cache-control`. The tests use `fetch`, which has no cache, so they would pass."
      remedy: "Answer 302 with `cache-control: no-store` for a link that will expire."
      file: draft-data.md
      posts:
        - round: 1
          by: data
          move: adopted
          text: "A link that will expire now answers 302 with `cache-control: no-store`. The others keep their 301."
    - id: O-2
      round: 1
      raisedIn: review
      raiser: backend
      author: data
      severity: concern
      quote: writes the links and then the expiries
      claim: A crash between the two writes leaves a link on disk with no expiry.
      evidence: A code with no entry in the second file is served and exported for ever, like one of today's links.
      remedy: Write the expiry first.
      file: draft-data.md
      posts:
        - round: 1
          by: data
          move: adopted
          text: The expiry is written first, so a crash leaves no link behind.
    - id: O-3
      round: 1
      raisedIn: review
      raiser: data
      author: backend
      severity: blocker
      quote: A link that expires is stored as `{ url, expiresAt }`.
      claim: The first link with a lifetime crashes `npm run export`.
      evidence: "`scripts/export.js:6` calls `url.replaceAll` on every value in the file, and an object has no such method."
      remedy: Teach the export both shapes, and test it.
      file: draft-backend.md
      posts:
        - round: 1
          by: backend
          move: adopted
          text: S-1 now changes the export too, before any object can be written, and tests it with both shapes.
    - id: O-4
      round: 1
      raisedIn: review
      raiser: data
      author: backend
      severity: blocker
      quote: so there is nothing to migrate
      claim: After a rollback, every link with a lifetime is broken.
      evidence: "Today's handler puts the stored value in a header, and so would answer `location: [object Object]`."
      remedy: Keep expiry times in a second file, which older code ignores.
      file: draft-backend.md
      posts:
        - round: 1
          by: backend
          move: declined
          text: Older code that ignores a second file would hand out every expired URL again, with a 301. That breaks SC-1 and nobody would see it. A broken link gives nothing away, and today's links work in either design.
        - round: 2
          by: data
          move: withdrawn
          text: With my second file, a rollback reopens every closed download. I would rather have broken links, so long as the plan warns of them.
    - id: O-5
      round: 1
      raisedIn: review
      raiser: data
      author: backend
      severity: concern
      quote: Give `createApp` a second parameter
      claim: A `now` parameter widens `createApp` for the tests' sake alone.
      evidence: "`src/main.js` is its only other caller, and `node:test` can mock `Date`."
      remedy: Use `t.mock.timers`, and leave the signature alone.
      file: draft-backend.md
      posts:
        - round: 1
          by: backend
          move: declined
          text: Mocking `Date` changes it for the HTTP server and `fetch` too, which share the test's process. A default parameter changes no caller.
  consensus:
    - round: 1
      level: partial
      movement: null
      open:
        - O-4
    - round: 2
      level: full
      movement: converging
      open: []
  council: null
  decided: []
  accepted: []
  inherits: []
  built: []
  request:
    title: Let short links expire
    issue: null
    by: Plan Council demo
  base:
    ref: main
    commit: f89dce54ed3e66b85be046957fc523fd67052d70
  previous: null
  seating:
    depth: auto
    fixed: []
    custom: {}
  amendments: []
  instructions: []
  lineComments: []
  strategies: 1
  designs: 1
  strategy:
    title: Let short links expire
    intent: People who share links for downloads and sign-ups need them to stop working after a time that they choose. Today a link lives for ever, and the only answers are a redirect and 404.
    requirements:
      - text: Whoever creates a link can give it a lifetime.
        quote: I want to be able to say how long it lives
        id: R-1
      - text: An expired link answers differently from a code that never existed.
        quote: it should say that it is gone, rather than look like a typo
        id: R-2
      - text: The links in today's `links.json` work as they do now.
        quote: The links that we have already must keep working
        id: R-3
    evidence:
      - path: src/server.js
        from: 1
        to: 21
      - path: src/store.js
        from: 1
        to: 21
      - path: test/server.test.js
        from: 1
        to: 30
    boundary: null
    size: feature
    depth: full
    questions: []
    roster:
      - focus: What a caller sends and what a browser gets back.
        name: backend
      - focus: What is on disk, who reads it, and what a rollback finds there.
        name: data
  security:
    threats:
      - text: Someone who is passed an expired code learns the download's URL from the answer.
        category: information disclosure
        id: T-1
    constraints:
      - text: No header or body of the answer for an expired link contains its URL.
        answers:
          - T-1
        id: SC-1
  objectionsRaised: 5
  stepsNumbered: 2
  revised: null
  audit:
    verdict: PASS
    summary: The store and the export are the file's only readers, and S-1 covers both. One test expects an empty file where there would be none, since only `add` writes it. I have corrected that, and the rest builds as written.
    findings: []
run:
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
      calls: 1
      input: 0
      cacheWrite: 0
      cacheRead: 0
      output: 0
      usd: 0
      uncachedUsd: 0
    specialist:
      calls: 10
      input: 0
      cacheWrite: 0
      cacheRead: 0
      output: 0
      usd: 0
      uncachedUsd: 0
    architect:
      calls: 1
      input: 0
      cacheWrite: 0
      cacheRead: 0
      output: 0
      usd: 0
      uncachedUsd: 0
    auditor:
      calls: 2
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
    .gitattributes: 2554e00d62a7ed0858d8c1fdaad44cb22ebf9d79d90822fb7706985d94794976
    .ignore: 89b324eda076f2a1d5baeb9bf7dc20cc7a43bd33d053782d8b2698f212f23144
    01_strategy.md: 876eacce9686572e0ea8f9270cc0f0028897b8375350d8c596a0c4d3e2334459
    02_security_constraints.md: e991e8fec84b059d4f0cd675b6140a0204e58c118db88ed33e82da9dc79128ea
    03_architecture.md: f8b171f905f97cdcf09534495b76f29d883e23f48ced0927c8cdf0823f0dd61a
    04_implementation_specs.md: 00a4a72e03c250026f629b5e88990336d7d27509ebb8e38c7567572074722270
    05_final_audit.md: 804357f6735495dec6c7e3cc2281096f3affb4a94594f9fa3775e175295fba2a
    consensus-round1.md: 35489b9788c416fd2d698f597a49ddd1db82bdeb6e6cca504a317072de50f508
    consensus-round2.md: 12699683c6c7b2b461cb30a99b88295f6feb000128b5d910e0d29f14c0aecfab
    context.md: a22dd7e39b450f21d7d3a837e4a38164fcc6fd72fa5802d510d8806cf7e8357d
    draft-backend.md: 059efefb7148177c8a706d75b4cf8787c8ec2c12cc406cd8f9c38a84c51524a3
    draft-data.md: 60535cd65cddd354bd168ee5d0e84eb1169e884612ee90fe56d505fdaafe673a
    master-plan.md: b8baa1232f27ca60d3229b40f63b61807807a7d001bf8d61bc7d26b18223fc13
    plan.json: 2dda22a74b32a3d60ff08bfa43d8288388a3faca4ec345a6cc099c983f1e8259
    refined-backend-round1.md: 9b25004c7ebb0d78d3682f5575740f963750b010d885576eed95baf6cc4b9e78
    refined-backend-round2.md: 2b5c94fa4a3b496d6bc3e5497430f2f9178ceeea9a38cdd9f1c1864a362fbdaf
    refined-data-round1.md: 017c0ed7acb692103fed13530870bf8d17b0b84f5f8a04c38ca185075c19d0fb
    review-backend.md: 99ea71247cbfdf13c7760b89bda3421b6fc443d69f5c4827423711581dee4123
    review-data-round2.md: 56ef55c11f0751b64f05bab53014fdfa85b6262c90393bf79dd5b0f9e6863f57
    review-data.md: 3dab5ddf377f1f9a4f59f292adc3b900697873e36991b554dab2960cc48d8e0f
