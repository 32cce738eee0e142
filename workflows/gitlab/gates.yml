# The git-gates check. Turn on "Pipelines must succeed" to make it required.
gates:
  stage: test
  image: python:3.11
  needs: []
  inherit: # a default before_script, cache or variable would let the repository's own code steer the check
    default: [tags]
    variables: false
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE != "push"
      when: never # nothing has changed
    - if: $CI_COMMIT_BRANCH
  script:
    - tool=$(mktemp -d)
    - python3 -I -m venv "$tool"
    # Your copy of git-gates, and a commit of it.
    - |
      "$tool/bin/python" -I -m pip install --quiet --disable-pip-version-check 'git+__URL__@__COMMIT__'
    # The runner fetches only the pipeline's own ref, and the policy comes from a shared branch.
    - git fetch --quiet --no-tags --prune origin '+refs/heads/*:refs/remotes/origin/*'
    - |
      if [ "${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}" != "$CI_PROJECT_ID" ]; then # running in a fork
        git fetch --quiet --no-tags --prune "$CI_MERGE_REQUEST_PROJECT_URL.git" '+refs/heads/*:refs/remotes/upstream/*'
      fi
    - |
      "$tool/bin/python" -I -m gates ci
