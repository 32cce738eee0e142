"""From what happened to an entry that is safe to keep."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from gates.audit.lines import Value, folder_in, members
from gates.limits import MAX_AUDIT_ITEMS, MAX_AUDIT_TEXT
from gates.policy import Policy
from gates.rules.scanner import Scanner


def record(
    common_dir: str,
    policy: Policy | None,
    event: str,
    action: str,
    target: str,
    outcome: str,
    agent: str | None = None,
    **details: Value,
) -> None:
    """Adds one entry to the trail. It never raises: a failure is a warning on standard error.

        record(repository.common_dir, policy, "tool", "Bash", command, "denied", "claude", rules=["hook-bypass"])
        record(repository.common_dir, policy, "install", "npm", "left-pad@1.3.0", "allowed", "claude")

    `event` is "verdict", "commit", "stamp", "tool" or "install". `policy` is None where it could not be read.
    Pass values whole, since they are masked here before they are shortened, and never pass a file's content.
    """
    with _only_a_warning("the audit trail was not written"):
        from gates.audit import writer

        mask = Scanner(policy.scan_rules if policy else ()).mask
        values = {"event": event, "agent": agent or None, "action": action, "target": target, "outcome": outcome}
        fields = {
            "time": writer.timestamp(),
            **{name: _safe(value, mask) for name, value in values.items()},
            "policy": policy and policy.id,
            **{name: _safe(value, mask) for name, value in details.items() if value not in (None, "", [], ())},
        }
        folder = folder_in(common_dir)
        with writer.locked(folder) as chain:
            if chain is None:
                writer.leave_waiting(folder, members(fields))
            else:
                chain.append(members(fields))
        if policy and policy.audit_retention_days:
            from gates.audit.retention import apply_retention

            with _only_a_warning("old audit files were not deleted"):
                apply_retention(common_dir, policy.audit_retention_days)


@contextmanager
def _only_a_warning(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from gates.errors import explain
        from gates.text import printable

        with suppress(OSError):
            print(f"warning: {what}: {printable(explain(error))}", file=sys.stderr)


def _safe(value: Value, mask: Callable[..., str]) -> Value:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str):
        return _safe_text(value, mask)
    more = [f"and {len(value) - MAX_AUDIT_ITEMS} more"] if len(value) > MAX_AUDIT_ITEMS else []
    return [_safe_text(item, mask) for item in value[:MAX_AUDIT_ITEMS]] + more


def _safe_text(text: str, mask: Callable[..., str]) -> str:
    # Cut first, a secret could lose the end by which it is recognised.
    text = mask(text, emails="@" in text or "%40" in text)  # asking always costs a hook 1 ms
    return text if len(text) <= MAX_AUDIT_TEXT else f"{text[: MAX_AUDIT_TEXT - 1]}…"
