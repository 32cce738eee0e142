name: git-gates
description: Holds agent-authored commits to a finished plan, a clean scan and a true Compliance-Check trailer.
branding:
  icon: shield
  color: green

inputs:
  range:
    description: BASE..HEAD, in place of the range that the event gives.
    default: ""
  history:
    description: "`true` scans all the history of the checked-out commit, in place of checking the event's range."
    default: "false"
  sarif-file:
    description: Where to write the report as SARIF as well.
    default: ""
  path:
    description: The folder of the checkout.
    default: .
  token:
    description: Used only to fetch the history that the checkout lacks. It needs read access to contents.
    default: ${{ github.token }}
  cache:
    description: >-
      When to restore the installed tool and its compiled rules from the Actions cache: `trusted`, `always` or `never`.
      `trusted` means on the default branch only, since any job of a pull request can write that pull request's cache.
    default: trusted

outputs:
  verdict:
    description: "`passed`, `blocked` or `error`."
    value: ${{ steps.check.outputs.verdict }}
  errors:
    description: The number of findings of severity error.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of findings of severity warning.
    value: ${{ steps.check.outputs.warnings }}
  waived:
    description: The number of findings that were waived, allowed or overridden.
    value: ${{ steps.check.outputs.waived }}
  skipped:
    description: The number of files that were not scanned.
    value: ${{ steps.check.outputs.skipped }}
  commits:
    description: The number of commits checked.
    value: ${{ steps.check.outputs.commits }}
  agent-commits:
    description: How many of them are an agent's.
    value: ${{ steps.check.outputs.agent-commits }}

runs:
  using: composite
  steps:
    - name: Set up Python
      id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11"
        update-environment: false

    - name: Identify this version of the gates
      id: tool
      shell: bash
      env:
        CACHE: ${{ inputs.cache }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        case $CACHE in
          always) restore=true ;;
          never) restore=false ;;
          trusted) [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]] && restore=true || restore=false ;;
          *) echo "::error::the cache input must be trusted, always or never"; exit 2 ;;
        esac
        cd "$GITHUB_ACTION_PATH"
        version=$(find pyproject.toml gates -type f ! -name '*.pyc' | LC_ALL=C sort | xargs cat | git hash-object --stdin)
        printf '%s\n' "restore=$restore" "version=$version" "home=$RUNNER_TEMP/git-gates-$version" >>"$GITHUB_OUTPUT"

    - name: Restore the installed gates and their compiled rules
      if: steps.tool.outputs.restore == 'true'
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.tool.outputs.home }}
        key: git-gates-${{ runner.os }}-${{ runner.arch }}-${{ steps.python.outputs.python-version }}-${{ steps.tool.outputs.version }}

    - name: Install the gates from this action's own files
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        TOOL: ${{ steps.tool.outputs.home }}
      # Away from the checkout, and with -I, so that none of its files can be imported.
      run: |
        cd "$RUNNER_TEMP"
        if ! "$TOOL/venv/bin/python" -I -m gates --version 2>/dev/null; then
          "$PYTHON" -I -m venv --clear --without-pip "$TOOL/venv"
          "$PYTHON" -I -m pip --python "$TOOL/venv/bin/python" install \
            --quiet --disable-pip-version-check --no-compile "$GITHUB_ACTION_PATH"
        fi

    - name: Fetch the history that the checkout lacks
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        TOKEN: ${{ inputs.token }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        COMMITS: ${{ github.event.pull_request.head.sha }} ${{ github.event.merge_group.base_sha }} ${{ github.event.before }}
      # A failure here is left for the check to report, which knows what it needs and writes the summary.
      run: |
        # In the environment, so that the token is in no file or command line. The empty value drops the checkout's own.
        header="http.$GITHUB_SERVER_URL/.extraheader"
        credential=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
        export GIT_TERMINAL_PROMPT=0 GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$header GIT_CONFIG_VALUE_0=
        export GIT_CONFIG_KEY_1=$header GIT_CONFIG_VALUE_1="AUTHORIZATION: basic $credential"
        fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@" || echo "git fetch failed: $*"; }

        branches='+refs/heads/*:refs/remotes/origin/*'
        if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
          fetch --unshallow origin "$branches"
        elif ! git show-ref --quiet --verify "refs/remotes/origin/$DEFAULT_BRANCH"; then
          fetch origin "$branches"
        fi
        if [[ $(git config remote.origin.promisor) == true ]]; then
          fetch --refetch --no-filter origin "$branches" "$(git rev-parse HEAD)"
        fi
        for commit in $COMMITS; do
          if [[ $commit =~ ^[0-9a-f]+$ && $commit =~ [^0] ]] && ! git cat-file -e "$commit" 2>/dev/null; then
            fetch origin "$commit"
          fi
        done

    - name: Run the gates
      id: check
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        TOOL: ${{ steps.tool.outputs.home }}
        XDG_CACHE_HOME: ${{ steps.tool.outputs.home }}/cache
        RANGE: ${{ inputs.range }}
        HISTORY: ${{ inputs.history }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=(ci)
        [[ $HISTORY != true ]] || arguments+=(--history)
        [[ -z $SARIF_FILE ]] || arguments+=("--sarif=$SARIF_FILE")
        [[ -z $RANGE ]] || arguments+=(-- "$RANGE")
        "$TOOL/venv/bin/python" -I -m gates "${arguments[@]}"
