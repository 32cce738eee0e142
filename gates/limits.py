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
