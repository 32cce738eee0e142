import pytest

from tests.guard.agent import Agent
from tests.sandbox import OPEN_PLAN, PLAN


@pytest.fixture
def agent(feature):
    """Claude Code, on a new branch with no plan."""
    return Agent(feature)


@pytest.fixture
def planned(agent):
    """The same, with an open plan that is not yet committed."""
    agent.repo.write({PLAN: OPEN_PLAN})
    return agent
