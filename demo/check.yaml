# The scripted reply of `plan-council demo check`. A model wrote it ahead of time, for the plan of quick.yaml and the
# files in work/. Its tool call is really run, and code looks for each quotation as it would for a live model's.

check:
  tools:
    - { name: read, input: { path: scripts/export.js } }
  reply:
    rationale: The service follows the plan, but the export was forgotten, and so was the test that would have shown it.
    claims:
      - id: S-1.test-1
        reason: With `Date.now` mocked, it asserts 302 and `no-store` at 59,999 ms, and 410 at 60,000.
        path: test/server.test.js
        quote: '[302, "no-store"]'
        verdict: met
      - id: S-1.test-2
        reason: All five values are asserted to give 400.
        path: test/server.test.js
        quote: '[0, 1.5, "60", null, 315_360_001]'
        verdict: met
      - id: S-1.test-3
        reason: No test starts on an existing file, or runs the export.
        path: test/server.test.js
        quote: a lifetime is a whole number of seconds
        verdict: unmet
      - id: S-1.trap-1
        reason: The export is untouched, and throws a TypeError at the first link with a lifetime.
        path: scripts/export.js
        quote: url.replaceAll(
        verdict: unmet
      - id: S-1.trap-2
        reason: Only a link with no lifetime gets the 301.
        path: src/server.js
        quote: response.writeHead(302
        verdict: met
      - id: R-1
        reason: "`ttlSeconds` is checked and stored."
        path: src/server.js
        quote: store.add(body.url, ttl &&
        verdict: met
      - id: R-2
        reason: An expired link answers 410, and an unknown code 404.
        path: src/server.js
        quote: send(response, 410
        verdict: met
      - id: R-3
        reason: A bare string is still a link, with its 301.
        path: src/store.js
        quote: typeof link === "string"
        verdict: met
    deviations: []
