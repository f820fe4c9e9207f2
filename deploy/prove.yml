# Copy this to .github/workflows/prove.yml, and fill in SOURCE and the step that installs the project.
# It runs a pull request's code, and broken versions of it. Give it no secret, and never use `pull_request_target`.
name: testworth prove

on: pull_request

permissions:
  contents: read

concurrency:
  group: prove-${{ github.ref }}
  cancel-in-progress: true

jobs:
  prove:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      SOURCE: git+https://github.com/OWNER/testworth@COMMIT # where your copy of testworth is
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - name: Install testworth
        run: |
          case "$SOURCE" in */OWNER/* | *@COMMIT) echo "::error::Fill in SOURCE in this workflow."; exit 1 ;; esac
          pipx install "$SOURCE"
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.head.sha }} # the App takes a result only for the head commit
          fetch-depth: 0
          persist-credentials: false
      - name: Install the project # as your test job does; for Vitest or Jest, `npm ci`
        run: python3 -m venv .venv && .venv/bin/pip install --editable . pytest
      - name: Run the tests against breaks # add `--fail-on unguarded` to make this a gate
        run: testworth prove --base "$BASE" --out "$RUNNER_TEMP/testworth-proof.json" --format markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: testworth-proof
          path: ${{ runner.temp }}/testworth-proof.json
          retention-days: 7
