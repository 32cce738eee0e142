"""The parts, in the order in which they are installed."""

from gates.install import hooks, policy
from gates.install.part import Part

PARTS: tuple[Part, ...] = (
    policy,
    hooks,
)
