# The scripted replies of `plan-council demo --depth quick`, by step. A model wrote them ahead of time, for repo/ and
# request.md. The tool calls are really run, and the replies go through the same checks as a live model's.

strategy-1:
  tools:
    - { name: search, input: { pattern: links.json } }
    - { name: read, input: { path: src/server.js } }
  reply:
    rationale: The whole service is two short files and a script. One author can hold it all, and a tester can try to break the result.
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
      - { path: scripts/export.js, from: 1, to: 6 }
      - { path: test/server.test.js, from: 1, to: 30 }
    boundary: null
    size: small
    depth: quick
    researchNeeds: []
    questions: []
    roster:
      - { name: backend, focus: "The new field, where it is stored, and each answer." }
      - { name: testing, focus: Ways in which a link could outlive its expiry while the tests pass. }
    rosterWasRequested: false
    inEnglish: true

draft/backend:
  reply:
    rationale: The handler, the store and the export each change by a few lines, and none is of use alone, so this is one step.
    plan:
      title: Let short links expire
      summary: >-
        `POST /links` takes an optional `ttlSeconds`, and once that has passed the link answers 410 Gone. A link
        that expires is stored as `{ url, expiresAt }`. Every other link stays a bare string, so there is nothing
        to migrate.
      choices: []
      behaviour: ""
      steps:
        - id: S-1
          title: Store and enforce a lifetime
          files:
            - { action: change, path: src/store.js }
            - { action: change, path: src/server.js }
            - { action: change, path: scripts/export.js }
            - { action: change, path: test/server.test.js }
            - { action: change, path: README.md }
          details: |-
            - **Store:** `add(url, expiresAt)` saves the object only when it is given an expiry, in epoch milliseconds. `find` returns `{ url, expiresAt }` for both shapes, and still `undefined` for an unknown code.
            - **`POST`:** after the URL check, answer 400 unless `ttlSeconds` is absent or a whole number from 1 to 315,360,000 (ten years).
            - **`GET`:** answer 410 with `{ "error": "link expired" }` once `Date.now() >= expiresAt`. Until then, redirect as today.
            - **Export:** print `value.url ?? value` for each entry.
            - **README:** add the field and the new answers to the table.
          traps:
            - fact: The export parses `links.json` by itself and takes every value for a string, so it would crash on the first object.
              path: scripts/export.js
              quote: url.replaceAll(
          tests:
            - "`ttlSeconds: 60`, with `Date.now` mocked: a redirect 59,999 ms later, and 410 at 60,000."
            - '`0`, `1.5`, `"60"`, `null` and `315360001`: 400 each.'
            - "Start on a file that holds a bare string and an expired object: 301 and 410, and the export prints both rows."
          dependsOn: []
          shipsWith: []
          covers: [R-1, R-2, R-3]
          permissions: { network: [], secrets: [], writesOutside: [] }
      verify: [[npm, test]]
      notDoing:
        - Removing expired links. They would answer 404 again, and their codes could be given to other URLs.
      risks:
        - Today's code can neither serve nor export a link with a lifetime. Before a rollback, take those entries out of `links.json`.
      breaking: false

review-1/testing:
  tools:
    - { name: search, input: { pattern: "301" } }
  reply:
    rationale: Every test in this plan would pass, and links would still outlive their expiry in browsers.
    plans:
      - author: backend
        strengths: [It covers both readers of the file., It tests the boundary to the millisecond.]
    objections:
      - file: draft-backend.md
        severity: blocker
        quote: Until then, redirect as today.
        claim: Today's redirect is a 301, which browsers keep, so whoever has used a link once never sees it expire.
        evidence: "`src/server.js:15` sends 301 with no `cache-control`. The tests use `fetch`, which has no cache."
        remedy: "Answer 302 with `cache-control: no-store` for a link that will expire, and assert both."
    positions: []

refine-1/backend:
  reply:
    rationale: The 301 would have defeated the feature for exactly the people who had used the link.
    yieldTo: null
    answers:
      - id: O-1
        move: adopted
        text: "A link that will expire now answers 302 with `cache-control: no-store`. The others keep their 301."
    edits:
      - op: replace
        in: S-1
        old: Until then, redirect as today.
        new: "Until then, answer 302 with `cache-control: no-store`. A link with no lifetime keeps its 301."
      - {
          op: replace,
          in: S-1,
          old: "a redirect 59,999 ms later",
          new: "302 with `no-store` 59,999 ms later",
        }
      - op: trap
        in: S-1
        trap:
          fact: Browsers keep a 301, so a link that has once answered one never expires for them.
          path: src/server.js
          quote: response.writeHead(301

audit-1:
  tools:
    - { name: search, input: { pattern: "readFileSync|store\\.", regex: true } }
  reply:
    rationale: The step covers the one caller of `find` and both readers of the file, and today's two tests pass unchanged.
    confirmations:
      - {
          id: O-1,
          shown: true,
          evidence: "S-1 answers 302 with `no-store`, and its first test asserts both.",
        }
    referrals: []
    corrections: []
    findings: []
    verdict: PASS
