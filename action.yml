name: Plan Council
description: A panel of Claude specialists turns a labelled issue into an audited plan, on a pull request.
branding:
  icon: users
  color: purple

inputs:
  anthropic-api-key:
    description: Your Anthropic API key. Keep it in a secret.
    required: false
  anthropic-base-url:
    description: The address of a gateway in front of the Claude API.
    required: false
  anthropic-federation-rule-id:
    description: Signs in to the Claude API by OIDC, with no stored key. The job needs the permission `id-token` set to `write`.
    required: false
  anthropic-organization-id:
    description: For OIDC, the organization that owns the federation rule.
    required: false
  anthropic-service-account-id:
    description: For OIDC, the service account to act as.
    required: false
  anthropic-workspace-id:
    description: For OIDC, the workspace, if the rule covers several.
    required: false
  openai-api-key:
    description: The key of OpenAI or a compatible server, for models named `openai:…`. Keep it in a secret.
    required: false
  openai-base-url:
    description: The address of an OpenAI-compatible server, usually ending in /v1.
    required: false
  github-token:
    description: The token that writes the branch, the pull request, its comments and its statuses.
    required: false
    default: ${{ github.token }}

outputs:
  verdict:
    description: PASS, FAIL or REPLAN; empty when no audit covers the plan as it stands.
    value: ${{ steps.run.outputs.verdict }}
  session:
    description: The session's id, such as 42, 42-2 or council-7-1.
    value: ${{ steps.run.outputs.session }}
  pull-request:
    description: The number of the session's pull request.
    value: ${{ steps.run.outputs.pull-request }}
  plan-path:
    description: The path of master-plan.md in the repository, once it is written.
    value: ${{ steps.run.outputs.plan-path }}
  cost-usd:
    description: What the session has spent on models so far, in dollars.
    value: ${{ steps.run.outputs.cost-usd }}

# This runs the source, for any commit. A release's tag has a bundle instead, which installs nothing.
runs:
  using: composite
  steps:
    # setup-node changes the PATH for the rest of the job, so the last step puts these links in front again.
    - id: before
      run: |
        links=$(mktemp -d "$RUNNER_TEMP/node.XXXXXX")
        for name in node npm npx corepack; do
          if found=$(command -v "$name"); then ln -s "$found" "$links/$name"; fi
        done
        echo "links=$links" >> "$GITHUB_OUTPUT"
      shell: bash
    - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
      with:
        node-version: 24
        package-manager-cache: false
    - run: npm ci --omit=dev --ignore-scripts --no-audit --no-fund
      shell: bash
      working-directory: ${{ github.action_path }}
    # With exec, a cancelled job's signal reaches Node, which then lets go of the session.
    - id: run
      run: exec node src/doors/action/main.ts
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        # A composite action's inputs are not passed on by themselves.
        INPUT_ANTHROPIC-API-KEY: ${{ inputs.anthropic-api-key }}
        INPUT_ANTHROPIC-BASE-URL: ${{ inputs.anthropic-base-url }}
        INPUT_ANTHROPIC-FEDERATION-RULE-ID: ${{ inputs.anthropic-federation-rule-id }}
        INPUT_ANTHROPIC-ORGANIZATION-ID: ${{ inputs.anthropic-organization-id }}
        INPUT_ANTHROPIC-SERVICE-ACCOUNT-ID: ${{ inputs.anthropic-service-account-id }}
        INPUT_ANTHROPIC-WORKSPACE-ID: ${{ inputs.anthropic-workspace-id }}
        INPUT_OPENAI-API-KEY: ${{ inputs.openai-api-key }}
        INPUT_OPENAI-BASE-URL: ${{ inputs.openai-base-url }}
        INPUT_GITHUB-TOKEN: ${{ inputs.github-token }}
    # On Windows they are copies, and a copy of npm does not run.
    - if: always() && runner.os != 'Windows'
      run: echo "$LINKS" >> "$GITHUB_PATH"
      shell: bash
      env:
        LINKS: ${{ steps.before.outputs.links }}
