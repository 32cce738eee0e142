# The git-gates check for a whole organisation. Keep it in one repository, then either require it in an
# organisation ruleset, which no pull request can edit, or call it from each repository's own workflow.
name: gates-reusable

on:
  pull_request: # a ruleset needs these two
  merge_group:
  workflow_call:
    outputs:
      verdict:
        description: "`passed`, `blocked` or `error`."
        value: ${{ jobs.gates.outputs.verdict }}

permissions: {}

jobs:
  gates:
    name: gates-organisation
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
      verdict: ${{ steps.gates.outputs.verdict }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: gates
        uses: __OWNER__/__REPOSITORY__@0000000000000000000000000000000000000000 # your copy of git-gates, and a commit of it
