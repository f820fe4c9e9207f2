# For a team that hosts no server: copy this to .github/workflows/testworth.yml, and fill in SOURCE below.
# It needs no secret, no variable and no write access. A fork's pull request gets none of those.
name: testworth

on: pull_request

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      SOURCE: git+https://github.com/OWNER/testworth@COMMIT # where your copy of testworth is
    steps:
      - name: Install testworth
        run: |
          case "$SOURCE" in */OWNER/* | *@COMMIT) echo "::error::Fill in SOURCE in this workflow."; exit 1 ;; esac
          pipx install "$SOURCE"
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the merge commit and its first parent, which is the base branch
          persist-credentials: false
      - name: Take the config from the base branch, so that a pull request cannot relax its own audit
        run: |
          { git show HEAD^:.github/testworth.yml || git show HEAD^:.github/testworth.yaml || true; } \
            >"$RUNNER_TEMP/testworth.yml" 2>/dev/null
      - name: Write the summary
        run: testworth audit --base HEAD^ --config "$RUNNER_TEMP/testworth.yml" --format markdown >>"$GITHUB_STEP_SUMMARY"
      - name: Annotate the changed tests # add `--fail-on fix` to make this a gate
        run: testworth audit --base HEAD^ --config "$RUNNER_TEMP/testworth.yml" --format github
