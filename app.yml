# What GitHub registers when "plan-council serve" is first started. Later changes are made in the App's settings.
name: Plan Council
description: A panel of Claude specialists drafts, reviews and audits a plan for your issue, on a pull request.
# GitHub insists on a home page. Put your own here.
url: https://github.com
# Whoever installs the App spends your model key, so only its owner may.
public: false

default_permissions:
  contents: write # read the code, commit each step, merge the plan
  issues: write # comments, reactions, sub-issues
  pull_requests: write # the plan's pull request and its reviews
  statuses: write # plan-council/consensus, audit and conformance
  metadata: read # who has write access
  checks: read # only to be told of check_run
  merge_queues: read # only to be told of merge_group

default_events:
  - issues # the label
  - issue_comment # /plan and /council
  - pull_request # the check, a push to a plan, closing it, and report_on_all_prs
  - merge_group # report_on_all_prs
  # What a held merge may be waiting for:
  - check_run
  - status
  - pull_request_review
  - pull_request_review_thread
