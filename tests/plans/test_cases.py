import json
from pathlib import Path

import pytest

from gates.plans.parser import parse_plan

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/plans.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    plan = parse_plan(case["text"])
    assert (plan.open, plan.done, plan.skipped) == (case["open"], case["done"], case["skipped"]), case["why"]
