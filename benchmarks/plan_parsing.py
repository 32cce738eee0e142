"""Times the plan parser on generated plans of growing size, ordinary and awkward.

    python benchmarks/plan_parsing.py

Prints CPU seconds, the best of three. Fails if the ordinary 1 MB plan takes half a second, or if four times the size
takes more than eight times as long for any shape.
"""

import sys
import time

from gates.plans.parser import parse_plan

MEGABYTE = 1_000_000
SIZES = (MEGABYTE // 4, MEGABYTE, 4 * MEGABYTE)

ORDINARY = """## Phase 2: Refunds

Refunds go through the gateway's **asynchronous** API, so each needs a key that makes a retry safe.

- [x] T001 [P] Add the `Refund` model in `src/billing/refund.py`, with its migration
- [ ] T002 Retry on a gateway time-out, backing off up to five times,
  and record each attempt in the audit log
  - [x] 환불 요청의 만료일을 검증한다
  - [ ] Try it with a real card (deferred: needs a person)

```python
def refund(order):
    return gateway.post("/refunds", key=order.id)
```

<!-- The limits come from the gateway's contract. -->

| Check | State |
|---|---|
| Load test | [ ] |

"""
# Each is a start, and a piece that is repeated to fill the size.
SHAPES = {
    "ordinary": ("", ORDINARY),
    "only tasks": ("", "- [ ] Retry on a gateway time-out\n"),
    "nested quotes": ("---\n\n", "> "),
    "nested lists": ("---\n\n", "- "),
    "stray fences": ("", "```sh\n- [ ] Retry on a gateway time-out\n"),
    "open comments": ("", "<!-- - [ ] Retry on a gateway time-out\n"),
    "one wrapped task": ("- [ ] ~~Retry\n", "  on a (deferred gateway, optional `time-out\n"),
    "one line of tags": ("", "<li>[ ] Retry on a gateway time-out"),
    "one table row": ("", "| [ ] | Retry on a gateway time-out "),
}


def seconds(text: str) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        parse_plan(text)
        times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    print(f"{'':18}" + "".join(f"{size / MEGABYTE:>7g} MB" for size in SIZES))
    failed = False
    for name, (start, piece) in SHAPES.items():
        times = [seconds(start + piece * (size // len(piece.encode()))) for size in SIZES]
        too_slow = times[2] > 8 * times[1] or (name == "ordinary" and times[1] >= 0.5)
        failed |= too_slow
        print(f"{name:18}" + "".join(f"{spent:>10.3f}" for spent in times) + "  too slow" * too_slow, flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
