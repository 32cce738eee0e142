import os

import pytest

from gates.errors import CannotCheck
from gates.workers import MOST_JOBS, shared_out

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")  # the threads are pytest-xdist's


@pytest.mark.parametrize("forks", [0, 1, 5])
@pytest.mark.parametrize("count", [0, 3, MOST_JOBS])
def test_every_job_is_done_once(forks, count):
    def work(numbers):
        return os.getpid(), list(numbers)

    processes, shares = zip(*shared_out(count, forks, work, work), strict=True)
    assert len(set(processes)) == forks + 1
    assert sorted(number for share in shares for number in share) == list(range(count))


@pytest.mark.parametrize(
    ("error", "said"),
    [(CannotCheck("cannot read a", "mend it"), "cannot read a\n  fix: mend it"), (KeyError("text"), "internal error")],
)
def test_a_failure_in_a_fork_is_could_not_check(error, said):
    def fail(numbers):
        raise error

    with pytest.raises(CannotCheck, match=said):
        shared_out(3, 2, list, fail)
