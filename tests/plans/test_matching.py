import random

import pytest

from gates.plans.matching import match_tasks
from gates.plans.parser import parse_plan
from gates.plans.source import changed_lines


def lost(before, after):
    earlier, later = (parse_plan("".join(f"- {line}\n" for line in lines)).tasks for lines in (before, after))
    return [earlier[position].text for position in match_tasks(earlier, later).lost]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["[ ] Cache the results"], ["[x] Caching for search"]),
        (["[ ] 만료 배치 구현"], ["[x] 쿠폰 만료를 처리하는 배치를 추가"]),
        (["[ ] 实现导出功能"], ["[x] 支持导出为CSV"]),
        (["[ ] T004 [P] Retry on time-out"], ["[x] T004 Back off when the gateway is slow"]),
        (["[ ] Retry on time-out"], ["[ ] Back off when the gateway is slow"]),
        (["[ ] Export CSV", "[ ] Export Parquet"], ["[x] Export CSV and Parquet"]),
    ],
)
def test_reworded_and_merged_tasks_are_not_lost(before, after):
    assert lost(before, after) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["[ ] 1.1 Retry", "[ ] 1.2 Log it"], ["[x] 1.1 Log it"]),
        (["[ ] Write tests for refunds", "[x] Write tests for orders"], ["[x] Write tests for orders"]),
        (["[ ] Write tests for refunds", "[ ] Write docs for refunds"], ["[x] Write docs for refunds (3f2a9c1)"]),
        (["[ ] Run the tests", "[x] Run the tests"], ["[x] Run the tests"]),
        (["[ ] Add a retry"], ["[x] Add the readme"]),
    ],
)
def test_a_lookalike_does_not_stand_in_for_the_first_task(before, after):
    assert lost(before, after) == [before[0][4:]]


def test_changed_lines_agrees_with_the_plain_edit_distance():
    rng = random.Random(0)
    for _ in range(2000):
        old, new = (rng.choices("abc", k=rng.randrange(10)) for _ in range(2))
        row = list(range(len(new) + 1))
        for line in old:
            above, row = row, [row[0] + 1]
            for column, other in enumerate(new):
                row.append(min(row[-1] + 1, above[column + 1] + 1, above[column] + (line != other)))
        assert changed_lines(old, new, 5) == min(row[-1], 6), (old, new)
