"""Which files an agent may not touch: those that hold secrets, and those that configure or run the gates."""

from gates.protection.files import Protection
from gates.protection.wiring import gates_entry, may_run_gates

__all__ = ["Protection", "gates_entry", "may_run_gates"]
