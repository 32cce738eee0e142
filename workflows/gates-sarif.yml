# Shows the git-gates findings in GitHub's code scanning. It reports only: the check that blocks is gates.yml.
name: gates-sarif

on:
  pull_request:
  push:
    branches: [main] # the shared branches

permissions: {}

jobs:
  gates:
    name: gates-sarif
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      actions: read # upload-sarif looks up its own run, in a private repository
      security-events: write # to upload
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: gates
        uses: __OWNER__/__REPOSITORY__@0000000000000000000000000000000000000000 # your copy of git-gates, and a commit of it
        continue-on-error: true
        with:
          # Code scanning closes each alert that an upload leaves out, so a branch's upload must hold them all.
          history: ${{ github.event_name == 'push' }}
          sarif-file: ${{ runner.temp }}/all.sarif
      - name: Leave out what is waived, which code scanning would show as open
        env:
          VERDICT: ${{ steps.gates.outputs.verdict }}
        run: |
          [[ $VERDICT == passed || $VERDICT == blocked ]] || { echo "::error::the gates reached no verdict"; exit 2; }
          jq 'del(.runs[].results[] | select(.suppressions != []))' "$RUNNER_TEMP/all.sarif" >"$RUNNER_TEMP/gates.sarif"
      - uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
        with:
          sarif_file: ${{ runner.temp }}/gates.sarif
          category: git-gates
