"""`.gates.yaml`: its schema, its defaults and its loading."""

from gates.policy.loading import load_policy
from gates.policy.model import POLICY_FILE, Policy, PolicyError

__all__ = ["POLICY_FILE", "Policy", "PolicyError", "load_policy"]
