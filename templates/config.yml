# Plan Council's settings. Every key is optional, and so is this file.
# On GitHub it is read from the default branch. Check it with "plan-council doctor".

# The label that starts a session. The workflow's "if" names it too.
label: needs-plan

# The most that one session or council may spend, in dollars.
budget_usd: 10

# Nothing new starts once those of the last 24 hours have spent this much.
daily_budget_usd: 50

# With "auto", a plan that passes its audit merges by itself. With "manual", a person merges it.
merge: auto

# model: claude-sonnet-5-6
# depth: auto # quick: one author and a reviewer; full: competing plans
# specialists: [backend, security, testing] # unset, the Planner chooses
# handoff: {label: claude, next: true} # how "/plan start" gives a step to your coding agent
# instructions: Prefer small steps that can each be released.
# exclude: [/fixtures/customers] # files that no model may see, beside .env and key files
