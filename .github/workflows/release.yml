# Releases the version in package.json. Either half can be run again if it fails.
name: Release
on: workflow_dispatch
permissions:
  contents: read
concurrency: release
jobs:
  ready:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6
        with:
          persist-credentials: false
      - name: Check the branch, the address and the version
        env:
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
          GH_TOKEN: ${{ github.token }}
        run: |
          refuse() { echo "::error::$1"; exit 1; }
          [ "$GITHUB_REF" = "refs/heads/$DEFAULT_BRANCH" ] || refuse "Run this on $DEFAULT_BRANCH."
          address=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git
          [ "$(jq -r .repository.url package.json)" = "$address" ] || refuse "Set repository.url in package.json to $address."
          tag=v$(jq -r .version package.json)
          ! gh api --silent "repos/$GITHUB_REPOSITORY/git/ref/tags/$tag" || refuse "$tag is released. Raise the version in package.json."

  check:
    needs: ready
    uses: ./.github/workflows/ci.yml

  action:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm run build:action -- "$RUNNER_TEMP/action"
      - name: Put the Action on its tag, in a commit that is on no branch
        working-directory: ${{ runner.temp }}/action
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=v$(jq -r .version package.json)
          git init --quiet
          git add --all
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "Release $tag" --message "Built from $GITHUB_SHA."
          gh auth setup-git
          git push "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "HEAD:refs/tags/$tag"

  # After the tag, because the package's `init` names it.
  package:
    needs: action
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 24
          package-manager-cache: false
          registry-url: https://registry.npmjs.org
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm publish --provenance --access public
        env:
          # Not needed once npm knows this workflow as the package's trusted publisher.
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
