"""Fuzzes one parser with atheris, which is not a test dependency: `python -m tests.fuzz plan -max_total_time=600`.

Add each input that crashes to test_crashes.py.
"""

import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["gates"]):
    from tests.fuzz.targets import SEEDS
    from tests.sandbox import OPEN_PLAN, PLAN, Sandbox

    [(target, seeds)] = [(target, seeds) for target, seeds in SEEDS.items() if target.__name__ == sys.argv[1]]
    scratch = Path(tempfile.mkdtemp(prefix=f"fuzz-{sys.argv[1]}-"))
    sandbox = Sandbox(scratch, scratch / "cache")
    repo = sandbox.repo()
    repo.commit({".gates.yaml": "version: 1\n", "a.py": "a = 1\n", PLAN: OPEN_PLAN})
    os.environ.clear()
    os.environ.update(sandbox.env)
    os.chdir(repo.path)
    (scratch / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (scratch / f"corpus/{number}").write_text(seed)
    atheris.Setup(
        [sys.argv[0], str(scratch / "corpus"), f"-artifact_prefix={scratch}/", "-timeout=20", *sys.argv[2:]], target
    )
    atheris.Fuzz()
