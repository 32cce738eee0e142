"""Gates for agent-authored commits: a finished plan, a clean scan and a trailer that CI proves true."""

__version__ = "0.1.0"
__all__ = ["CannotCheck", "Finding", "Report", "check", "parse_plan", "scan"]

# Every hook imports this module, so it loads nothing until it is asked, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gates.api import check, scan
    from gates.errors import CannotCheck
    from gates.model import Finding, Report
    from gates.plans.parser import parse_plan

_HOMES = {
    "CannotCheck": "errors",
    "Finding": "model",
    "Report": "model",
    "check": "api",
    "parse_plan": "plans.parser",
    "scan": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'gates' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"gates.{_HOMES[name]}"), name)
