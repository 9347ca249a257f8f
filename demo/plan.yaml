# The scripted replies of `plan-council demo`, by step. A model wrote them ahead of time, for repo/ and request.md.
# The tool calls are really run, and the replies go through the same checks as a live model's.

strategy-1:
  tools:
    - { name: read, input: { path: src/server.js } }
    - { name: read, input: { path: src/store.js } }
  reply:
    rationale: >-
      `links.json` maps a code to a bare URL, so an expiry has nowhere to go. Either that format changes or a
      second file appears, and both are hard to undo once links are handed out. Two seats should each try.
    title: Let short links expire
    intent: >-
      People who share links for downloads and sign-ups need them to stop working after a time that they choose.
      Today a link lives for ever, and the only answers are a redirect and 404.
    requirements:
      - id: R-1
        text: Whoever creates a link can give it a lifetime.
        quote: I want to be able to say how long it lives
      - id: R-2
        text: An expired link answers differently from a code that never existed.
        quote: it should say that it is gone, rather than look like a typo
      - id: R-3
        text: The links in today's `links.json` work as they do now.
        quote: The links that we have already must keep working
    evidence:
      - { path: src/server.js, from: 1, to: 21 }
      - { path: src/store.js, from: 1, to: 21 }
      - { path: test/server.test.js, from: 1, to: 30 }
    boundary: null
    size: feature
    depth: full
    researchNeeds: []
    questions: []
    roster:
      - { name: backend, focus: What a caller sends and what a browser gets back. }
      - { name: data, focus: "What is on disk, who reads it, and what a rollback finds there." }
    rosterWasRequested: false
    inEnglish: true

security-1:
  reply:
    rationale: >-
      Anyone who can reach the service can already create links, and a lifetime gives them nothing more. What is
      new is a promise: after the expiry, holding the code no longer gets you the URL.
    threats:
      - id: T-1
        category: information disclosure
        text: Someone who is passed an expired code learns the download's URL from the answer.
    constraints:
      - id: SC-1
        answers: [T-1]
        text: No header or body of the answer for an expired link contains its URL.

draft/backend:
  reply:
    rationale: An expiry belongs to its link, so I store the two together, and one write saves both or neither.
    plan:
      title: Let short links expire
      summary: >-
        `POST /links` takes an optional `ttlSeconds`, and once that has passed the link answers 410 Gone. A link
        that expires is stored as `{ url, expiresAt }`. Every other link stays the bare string that it is today,
        so there is nothing to migrate.
      choices: []
      behaviour: |-
        | Request | Answer |
        |---|---|
        | `POST /links`, `ttlSeconds` absent or a whole number from 1 to 315,360,000 (ten years) | 201, as today |
        | `POST /links`, any other `ttlSeconds` | 400 |
        | `GET` a link with no lifetime | 301, as today |
        | `GET` a link before its expiry | 302, `cache-control: no-store` |
        | `GET` a link at or after its expiry | 410, `{ "error": "link expired" }` |
      steps:
        - id: S-1
          title: Store an optional expiry
          files:
            - { action: change, path: src/store.js }
            - { action: change, path: src/server.js }
            - { action: create, path: test/store.test.js }
          details: >-
            `add(url, expiresAt)` saves the object when it is given an expiry, in epoch milliseconds, and the bare
            URL otherwise. `find` returns `{ url, expiresAt }` for both shapes, and still `undefined` for an unknown
            code. The handler redirects to the result's `url`.
          traps:
            - fact: A code is free again as soon as it leaves the map, so never remove an expired link. Its code could be given to another URL.
              path: src/store.js
              quote: while (links.has(code))
          tests:
            - "Add a link with an expiry, and open the file again: `find` gives the same `url` and `expiresAt`."
          dependsOn: []
          shipsWith: []
          covers: [R-3]
          permissions: &none { network: [], secrets: [], writesOutside: [] }
        - id: S-2
          title: Accept and enforce a lifetime
          files:
            - { action: change, path: src/server.js }
            - { action: change, path: test/server.test.js }
            - { action: change, path: README.md }
          details: >-
            Give `createApp` a second parameter, `now = Date.now`, so that tests can move the clock. Check
            `ttlSeconds` after the URL, and store `now() + ttlSeconds * 1000`. Add the field and the new answers to
            the README's table.
          traps:
            - fact: Browsers keep a 301, so a link that has once answered one never expires for them. Node's `fetch` has no cache, so only a test of the status and header would notice.
              path: src/server.js
              quote: response.writeHead(301
            - fact: "`body` is `null` when the JSON is malformed, and only the URL check allows for that."
              path: src/server.js
              quote: catch(() => null)
          tests:
            - "`ttlSeconds: 60`, 59,999 ms later: 302 to the URL, with `cache-control: no-store`."
            - "One millisecond after that: 410, with the URL in no header and not in the body."
            - '`0`, `1.5`, `"60"`, `null` and `315360001`, on a new store: 400 each, and its file still holds `{}`.'
          dependsOn: [S-1]
          shipsWith: []
          covers: [R-1, R-2, SC-1]
          permissions: *none
      verify: [[npm, test]]
      notDoing:
        - Changing a link's lifetime after it is made.
      risks: []
      breaking: false

draft/data:
  tools:
    - { name: search, input: { pattern: links.json } }
    - { name: read, input: { path: scripts/export.js } }
  reply:
    rationale: The export reads `links.json` without the store, so I leave that format alone and put expiries beside it.
    plan:
      title: Keep expiry times in a second file
      summary: >-
        `POST /links` takes an optional `ttlSeconds`, and once that has passed the link answers 410 Gone. Expiry
        times go in `links.json.expiry`, a map from code to epoch milliseconds. `links.json` keeps its format, so
        the export and any older release read it as before.
      choices:
        - &export-choice
          id: Q-1
          question: Should `npm run export` still list a link that has expired?
          options:
            - Yes. It prints every link, as the README says, so it remains a full list of what was handed out.
            - No. The CSV is then safe to pass on, but it loses rows as time goes by.
      behaviour: ""
      steps:
        - id: S-1
          title: Record and enforce expiry times
          files:
            - { action: change, path: src/store.js }
            - { action: change, path: src/server.js }
            - { action: change, path: test/server.test.js }
            - { action: change, path: README.md }
          details: >-
            `openStore(file)` also loads the expiry file, if there is one. `add(url, expiresAt)` writes the links
            and then the expiries, and a new `expiryOf(code)` reads one. The handler answers 400 unless `ttlSeconds`
            is absent or a positive safe integer. An expired link answers 410 without its URL, and any other
            redirects as it does today. Add both to the README's table.
          traps:
            - fact: The export parses `links.json` by itself, and takes every value for a string.
              path: scripts/export.js
              quote: url.replaceAll(
          tests:
            - &old-file 'Open a file that holds `{"abcd":"https://example.com/"}`, and add a link: `abcd` is still found, and still stored as a string.'
            - "With `Date` mocked by `t.mock.timers`, a link with `ttlSeconds: 60` redirects at 59,999 ms, and answers 410 at 60,000."
          dependsOn: []
          shipsWith: []
          covers: [R-1, R-2, R-3, SC-1]
          permissions: *none
      verify: [[npm, test]]
      notDoing: []
      risks:
        - A backup has to take both files. Restoring `links.json` alone makes every link permanent.
      breaking: false

review-1/backend:
  reply:
    rationale: I followed one link through a browser and through a crash. Either way it can outlive its expiry.
    plans:
      - author: data
        strengths: [It found the export's own reading of the file., It tests a file in today's format.]
    objections:
      - file: draft-data.md
        severity: blocker
        quote: any other redirects as it does today
        claim: Today's redirect is a 301, which browsers keep, so whoever has used a link once never sees it expire.
        evidence: "`src/server.js:15` sends 301 with no `cache-control`. The tests use `fetch`, which has no cache, so they would pass."
        remedy: "Answer 302 with `cache-control: no-store` for a link that will expire."
      - file: draft-data.md
        severity: concern
        quote: writes the links and then the expiries
        claim: A crash between the two writes leaves a link on disk with no expiry.
        evidence: A code with no entry in the second file is served and exported for ever, like one of today's links.
        remedy: Write the expiry first.
    positions: []

review-1/data:
  reply:
    rationale: The HTTP side is better than mine. But the stored format has two readers that the plan forgets, the export and the last release.
    plans:
      - author: backend
        strengths: [It saw that a 301 would defeat the feature., It tests the boundary to the millisecond.]
    objections:
      - file: draft-backend.md
        severity: blocker
        quote: A link that expires is stored as `{ url, expiresAt }`.
        claim: The first link with a lifetime crashes `npm run export`.
        evidence: "`scripts/export.js:6` calls `url.replaceAll` on every value in the file, and an object has no such method."
        remedy: Teach the export both shapes, and test it.
      - file: draft-backend.md
        severity: blocker
        quote: so there is nothing to migrate
        claim: After a rollback, every link with a lifetime is broken.
        evidence: "Today's handler puts the stored value in a header, and so would answer `location: [object Object]`."
        remedy: Keep expiry times in a second file, which older code ignores.
      - file: draft-backend.md
        severity: concern
        quote: Give `createApp` a second parameter
        claim: A `now` parameter widens `createApp` for the tests' sake alone.
        evidence: "`src/main.js` is its only other caller, and `node:test` can mock `Date`."
        remedy: Use `t.mock.timers`, and leave the signature alone.
    positions: []

refine-1/backend:
  tools:
    - { name: read, input: { path: scripts/export.js } }
  reply:
    rationale: I missed the export, and it is mended. A rollback does break these links, which is safer than making them permanent.
    yieldTo: null
    answers:
      - id: O-3
        move: adopted
        text: S-1 now changes the export too, before any object can be written, and tests it with both shapes.
      - id: O-4
        move: declined
        text: >-
          Older code that ignores a second file would hand out every expired URL again, with a 301. That breaks SC-1
          and nobody would see it. A broken link gives nothing away, and today's links work in either design.
      - id: O-5
        move: declined
        text: Mocking `Date` changes it for the HTTP server and `fetch` too, which share the test's process. A default parameter changes no caller.
    edits:
      - op: files
        in: S-1
        covers: [R-3]
        files:
          - { action: change, path: src/store.js }
          - { action: change, path: src/server.js }
          - { action: change, path: scripts/export.js }
          - { action: create, path: test/store.test.js }
      - op: replace
        in: S-1
        old: redirects to the result's `url`.
        new: redirects to the result's `url`, and the export prints `value.url ?? value` for each entry.
      - op: trap
        in: S-1
        trap:
          fact: The export parses `links.json` by itself and takes every value for a string, so it would crash on the first object.
          path: scripts/export.js
          quote: url.replaceAll(
      - op: add
        in: S-1
        text: 'Run the export on a file with both shapes: the header, and one `code,"url"` row for each link.'

refine-1/data:
  reply:
    rationale: Both objections are right, and neither needs the format to change.
    yieldTo: null
    answers:
      - id: O-1
        move: adopted
        text: "A link that will expire now answers 302 with `cache-control: no-store`. The others keep their 301."
      - id: O-2
        move: adopted
        text: The expiry is written first, so a crash leaves no link behind.
    edits:
      - op: replace
        in: S-1
        old: and any other redirects as it does today
        new: "one that will expire answers 302 with `cache-control: no-store`, and any other keeps its 301"
      - { op: replace, in: S-1, old: the links and then the expiries, new: the expiries and then the links }

review-2/data:
  tools:
    - { name: read, input: { path: src/server.js, from: 13, to: 15 } }
  reply:
    rationale: I traced the rollback through today's handler for both designs, and mine fails the worse way.
    plans:
      - author: backend
        strengths: [No release can read a link's URL and miss its expiry.]
    objections: []
    positions:
      - id: O-4
        move: withdrawn
        text: With my second file, a rollback reopens every closed download. I would rather have broken links, so long as the plan warns of them.

architecture-1:
  reply:
    rationale: >-
      Both plans now give the same redirects and the same 410. Backend's keeps a link and its expiry in one write
      and one backup, where data's turns a lost or ignored file into links that never expire. From data I take the
      test of today's file, the question about the export and the warning about a rollback.
    chosen: backend
    instructions: []
    choices: []
    edits:
      - { op: add, in: S-1, text: *old-file }
      - { op: choice, choice: *export-choice }
      - op: add
        in: risks
        text: Today's code can neither serve nor export a link with a lifetime. Before a rollback, take those entries out of `links.json`.

audit-1:
  tools:
    - { name: search, input: { pattern: "readFileSync|writeFileSync|store\\.", regex: true } }
  reply:
    rationale: >-
      The store and the export are the file's only readers, and S-1 covers both. One test expects an empty file
      where there would be none, since only `add` writes it. I have corrected that, and the rest builds as written.
    confirmations:
      - { id: O-3, shown: true, evidence: S-1 changes `scripts/export.js` and runs it on both shapes. }
    referrals: []
    corrections:
      - { op: replace, in: S-2, old: "its file still holds `{}`", new: its file is never created }
    findings: []
    verdict: PASS
