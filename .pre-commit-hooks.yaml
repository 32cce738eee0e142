# Enable all three. `gates init --pre-commit` does, and sets default_install_hook_types.
# -E and -P keep the checked repository's own modules off the import path.
- id: gates
  name: git-gates
  description: Checks what is staged. With --all-files or --files it scans those files.
  entry: python -E -P -m gates hook pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  require_serial: true
  verbose: true # or warnings and waivers would be hidden
  minimum_pre_commit_version: 3.2.0
- id: gates-commit-msg
  name: git-gates (message)
  description: Checks the commit with its message, and adds the Compliance-Check trailer to an agent's.
  entry: python -E -P -m gates hook commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: 3.2.0
- id: gates-pre-push
  name: git-gates (push)
  description: Checks the commits that are pushed, and that their plans are finished.
  entry: python -E -P -m gates hook pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
