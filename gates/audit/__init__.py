"""The audit trail. Importing this costs a hook well under a millisecond; reading the trail is in its own modules."""

from gates.audit.recording import record

__all__ = ["record"]
