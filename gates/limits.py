"""Every stated limit on input. docs/limits.md lists them for users."""

MEBIBYTE = 1024 * 1024

MAX_FILE_BYTES = 100 * MEBIBYTE  # the most that GitHub accepts in a push
MAX_POLICY_BYTES = MEBIBYTE
MAX_POLICY_VALUES = 100_000  # counted with aliases expanded
MAX_YAML_DEPTH = 50
MAX_PLAN_BYTES = 4 * MEBIBYTE
MAX_FINDINGS_SHOWN = 200  # in text; JSON lists them all
MAX_AUDIT_TEXT = 500  # characters of one value in the audit trail; the rest is cut
MAX_AUDIT_ITEMS = 20  # of one list there
MAX_AUDIT_FAULTS = 50  # that `gates audit --verify` lists; it counts them all

MAX_GUARD_PAYLOAD_BYTES = 64 * MEBIBYTE
MAX_SHELL_DEPTH = 60  # substitutions, groups and wrappers inside one another
MAX_SHELL_STEPS = 20_000  # commands, with loops and functions followed
MAX_SHELL_WORD = 16 * MEBIBYTE  # a longer expansion counts as unknown
MAX_BRIEFING_CHARACTERS = 4_000
MAX_REMINDERS_IN_A_ROW = 3
MAX_AFTER_EDIT_SECONDS = 20  # for each hook in guard.after_edit

# What GitHub accepts.
MAX_ANNOTATIONS = 10  # of each level, in one step
MAX_ANNOTATION_LENGTH = 4096
MAX_SUMMARY_BYTES = MEBIBYTE
MAX_SARIF_RESULTS = 25_000

MAX_ANSWER_CHARACTERS = 24_000  # in one result of an MCP tool
MAX_GLOB_ALTERNATIVES = 256  # from the braces in one glob there
