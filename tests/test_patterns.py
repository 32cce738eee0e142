"""A stored regular expression is the one that `re` would compile."""

import re

import pytest

from gates import patterns
from gates.plans.layouts import LAYOUTS
from gates.rules.syntax import _LITERALS
from tests.sandbox import WEAK_HASH, fake_token, leak

SAMPLES = [
    *((layout.files, re.DOTALL) for layout in LAYOUTS),
    *(("|".join(parts).encode(), 0) for parts in _LITERALS.values()),
    (r"(?i)(?P<word>\w+)(-)(?P=word)|[가-힣]", re.ASCII),
]


@pytest.mark.parametrize(("pattern", "flags"), SAMPLES)
def test_it_has_the_same_program_and_groups(pattern, flags):
    ours, standard = patterns.compiled(pattern, flags), re.compile(pattern, flags)
    assert ours == standard  # this compares the programs
    assert (ours.groups, ours.groupindex) == (standard.groups, standard.groupindex)


def test_a_match_knows_its_groups_by_name():
    found = patterns.compiled(r"(a)(?P<last>b)").match("ab")
    assert (found.lastgroup, found.expand(r"\g<last>\1")) == ("last", "ba")


def test_a_run_stores_them_once_and_none_of_the_text(sandbox, repo):
    repo.write({"a.py": leak() + WEAK_HASH})
    env = {"XDG_CACHE_HOME": str(sandbox.root / "cache")}
    first = repo.report("scan", env=env)
    [stored] = (sandbox.root / "cache/git-gates").glob("patterns-*")
    written = stored.stat().st_ino
    assert repo.report("scan", env=env) == first
    assert stored.stat().st_ino == written
    assert fake_token()[4:].encode() not in stored.read_bytes()
