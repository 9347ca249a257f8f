name: Plan Council
on:
  issues:
    types: [labeled]
  issue_comment:
    types: [created]
  pull_request: # the check, and a plan that a person merges
    types: [opened, reopened, synchronize, edited, closed]
  pull_request_review:
    types: [submitted, dismissed]
  pull_request_review_comment:
    types: [created]
  workflow_dispatch: # a run by hand checks the set-up
permissions:
  contents: write
  issues: write
  pull-requests: write
  statuses: write
jobs:
  council:
    if: >-
      github.event_name == 'workflow_dispatch' ||
      github.event.label.name == 'needs-plan' ||
      (github.event_name == 'pull_request' &&
      (github.event.pull_request.merged || (github.event.action != 'closed' &&
      !startsWith(github.event.pull_request.head.ref, 'plan/session-')))) ||
      contains(github.event.review.body, '/plan') ||
      (startsWith(github.event.pull_request.head.ref, 'plan/session-') &&
      github.event.review && github.event.review.state != 'commented') ||
      contains(github.event.comment.body, '/plan') ||
      contains(github.event.comment.body, '/council')
    runs-on: ubuntu-latest
    steps:
      - uses: YOUR_ACCOUNT/plan-council@main
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
