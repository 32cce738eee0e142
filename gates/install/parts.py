"""The parts, in the order in which they are installed."""

from gates.install import agents, ci, hooks, policy, surroundings
from gates.install.part import Part

PARTS: tuple[Part, ...] = (
    surroundings,
    policy,
    hooks,
    agents,
    ci,
)
