"""Gates for agent-authored commits: a finished plan, a clean scan and a trailer that CI proves true."""

__version__ = "0.1.0"
