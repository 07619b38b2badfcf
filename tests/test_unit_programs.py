"""Runs each cmocka program, as built normally and as built with ASan and UBSan."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("GCT_BUILD_DIR", ROOT / "build")).resolve()
SANITIZERS = {"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1", "G_SLICE": "always-malloc"}


def programs(folder):
    listing = folder / "meson-info" / "intro-tests.json"
    tests = json.loads(listing.read_text()) if listing.exists() else []
    return {test["name"]: test for test in tests}


@pytest.mark.parametrize("name", sorted(programs(BUILD)))
@pytest.mark.parametrize("folder", [BUILD, ROOT / "build-sanitized"], ids=["plain", "sanitized"])
def test_unit_program(folder, name):
    test = programs(folder).get(name)
    assert test, f"{folder} has no such program; scripts/test builds it"
    done = subprocess.run(
        test["cmd"],
        cwd=folder,
        env=os.environ | SANITIZERS | test["env"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=test["timeout"],
    )
    assert done.returncode == 0, done.stdout
    assert "[  PASSED  ] 0 test" not in done.stdout
