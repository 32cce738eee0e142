# Scans all the history of the default branch with git-gates each week, for what came in before the gates did.
name: gates-history

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions: {}

jobs:
  gates:
    name: gates-history
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: __OWNER__/__REPOSITORY__@0000000000000000000000000000000000000000 # your copy of git-gates, and a commit of it
        with:
          history: true
