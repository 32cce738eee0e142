"""Seeded: however a plan is wrapped or nested, each open task stays open."""

import random
import re
import textwrap

import pytest

from gates.plans.parser import parse_plan

WORDS = [
    "retry",
    "만료",
    "`code`",
    "`a b c`",
    "**bold**",
    "[x]",
    "[ ]",
    "`",
    "<T>",
    "a|b",
    "1.",
    "-",
    "#",
    "~5",
    "skipped\u00a0rows",
]
NOISE = [
    "",
    "Some prose.",
    "## Phase 2",
    "---",
    "<!-- - [x] a comment -->",
    "```sh\nmake\n```",
    "```\n- [x] a sample\n```",
    "| a | b |\n|---|---|",
]
WRAPPERS = [
    lambda text: textwrap.indent(text, "> ", lambda line: True),
    lambda text: textwrap.indent(text, "    "),
    lambda text: textwrap.indent(text, "\t"),
    lambda text: "- Parent\n" + textwrap.indent(text, "  "),
    lambda text: "10. Parent\n\n" + textwrap.indent(text, "    "),
    lambda text: f"<tasks>\n{text}\n</tasks>",
    lambda text: f"<details>\n<summary>More</summary>\n\n{text}\n\n</details>",
]


def task(rng, name, mark):
    words = " ".join([name, *rng.choices(WORDS, k=rng.randrange(8)), "end"])
    bullet = rng.choice(["- ", "* ", "+ ", "1. ", "7) ", "-", "-   "])
    indent = " " * rng.randrange(9)
    hanging = rng.choice(["", indent + " " * len(bullet), indent + " " * 6])
    lines = textwrap.wrap(words, rng.randrange(8, 80), break_long_words=False, break_on_hyphens=False)
    return f"{indent}{bullet}[{mark}]" + rng.choice([" ", "", f"\n{hanging}"]) + f"\n{hanging}".join(lines)


def plan(rng):
    """Its text, and the names of its open tasks."""
    marks = rng.choices(" x~", k=rng.randrange(1, 9))
    parts = [task(rng, f"job{number}z", mark) for number, mark in enumerate(marks)]
    for _ in range(rng.randrange(5)):
        parts.insert(rng.randrange(len(parts) + 1), rng.choice(NOISE))
    if rng.random() < 0.3:
        parts.insert(rng.randrange(len(parts) + 1), rng.choice(["```", "```py", "~~~", "````"]))
    for _ in range(rng.randrange(4)):
        start = rng.randrange(len(parts))
        end = rng.randrange(start, len(parts)) + 1
        parts[start:end] = [rng.choice(WRAPPERS)("\n".join(parts[start:end]))]
    text = "\n".join(parts).replace("\n", rng.choice(["\n", "\r\n"]))
    return text, [f"job{number}z" for number, mark in enumerate(marks) if mark != "x"]


@pytest.mark.parametrize("seed", range(10))
def test_no_rewrapping_or_renesting_loses_an_open_task(seed):
    rng = random.Random(seed)
    for _ in range(300):
        text, names = plan(rng)
        boxes = [re.search(rf"\[.\][\s>]*{name}", text) for name in names]
        lines = {text.count("\n", 0, box.start()) + 1 for box in boxes}
        assert lines <= {task.line for task in parse_plan(text).tasks if task.state == "open"}, text


@pytest.mark.parametrize("seed", range(3))
def test_any_text_parses_to_tasks_on_its_own_lines(seed):
    rng = random.Random(seed)
    pieces = [
        *WORDS,
        *NOISE,
        "\n",
        "\n",
        "\n- [ ] ",
        " ",
        "```",
        "~~",
        "<!--",
        "-->",
        ">",
        "|",
        "todos:",
        "Phase 1",
        "(",
    ]
    for _ in range(1000):
        text = "".join(rng.choices(pieces, k=rng.randrange(30)))
        assert all("[" in text.split("\n")[task.line - 1] for task in parse_plan(text).tasks), text
