import random

from gates.message import TRAILER, TRAILER_KEY, restamped, trailer_values

LINES = [
    *["", "", "", "Some prose here.", "Key: value", "key:value", "Key : value", "Under_score: v", "  indented"],
    *["Signed-off-by: A <a@shop.example>", "(cherry picked from commit 1a2b)", "# comment", "---"],
    *[TRAILER, TRAILER, "compliance-check: failed", f" {TRAILER}", f"{TRAILER}\r"],
]


def random_messages(count):
    generator = random.Random(1)
    return ["\n".join(["Subject", *generator.choices(LINES, k=generator.randrange(7))]) + "\n" for _ in range(count)]


def as_git_reads(repo, messages):
    stream = "".join(
        f"commit refs/heads/messages\ncommitter A <a@shop.example> 1 +0000\ndata {len(message)}\n{message}\n"
        for message in messages
    )
    repo.git("fast-import", "--quiet", input=stream)
    log = repo.git(
        "log", "--reverse", f"--format=<%(trailers:key={TRAILER_KEY},valueonly,unfold,separator=|)>", "messages"
    )
    return [[value.split() for value in line[1:].split("|") if value] for line in log[:-1].split(">\n")]


def test_trailers_are_read_as_git_reads_them(repo):
    messages = random_messages(1500)
    ours = [[value.split() for value in trailer_values(message, TRAILER_KEY)] for message in messages]
    assert ours == as_git_reads(repo, messages)
    assert sum(map(bool, ours)) > 100


def test_git_finds_exactly_one_trailer_in_any_stamped_message(repo):
    stamped = [restamped(message, [TRAILER]) for message in [*random_messages(1500), "#12 fix\n", "#1\n\nBody\n"]]
    assert as_git_reads(repo, stamped) == [[["passed"]]] * len(stamped)


def test_the_trailer_joins_an_existing_block():
    assert restamped("Fix\n\nCo-authored-by: A <a@b>\n", [TRAILER]) == f"Fix\n\nCo-authored-by: A <a@b>\n{TRAILER}\n"


def test_stamping_twice_changes_nothing():
    for message in ("Fix\n", "Fix", "Fix\n\nBody\n", "Fix\n\nKey: value\n"):
        once = restamped(message, [TRAILER])
        assert restamped(once, [TRAILER]) == once
