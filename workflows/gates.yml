# The git-gates check. Require the status `gates` on every shared branch.
#
# GitHub counts a skipped job as passed, so this one has no `if`, no `needs` and no path filter. It also runs none of
# the repository's code, which could tamper with the check: keep builds and tests in other jobs. It sets no
# `concurrency`, since a cancelled run would leave that push's commits unchecked.
name: gates

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: a new base branch makes it another change
  merge_group:
  push:
    branches: [main] # the shared branches

permissions: {}

jobs:
  gates:
    name: gates
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: __OWNER__/__REPOSITORY__@0000000000000000000000000000000000000000 # your copy of git-gates, and a commit of it
