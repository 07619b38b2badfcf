"""The whole suite on every emulated GPU, judged by tests/expected/results.txt."""

import json
import re
import subprocess

import pytest

I915_GPUS = ["ilk", "snb", "ivb", "hsw", "bdw", "skl", "icl", "tgl"]
MACHINES = [(gpu, "6.12") for gpu in I915_GPUS + ["mtl", "lnl", "cik"]]
MACHINES += [(gpu, "6.1") for gpu in I915_GPUS]

NOT_THE_DRIVERS = "|".join([
    # About the virtual machine itself; see docs/gct-vm.md.
    "hrtimer: interrupt took",
    "PCI: Fatal: No config space access function found",
    # About the parts of Bonaire that are not emulated; see docs/amd.md.
    r"disabled ip block: [5-8] <",
    "can't access extended configuration space",
])


@pytest.mark.parametrize("gpu, kernel", MACHINES)
def test_suite(root, build, tmp_path, gpu, kernel):
    done = subprocess.run([root / "scripts/run-guest", tmp_path, "--gpu", gpu, "--kernel", kernel],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr + logs_of_surprises(tmp_path)

    warnings = (tmp_path / "boot-warnings.txt").read_text().splitlines()
    assert [line for line in warnings if not re.search(NOT_THE_DRIVERS, line)] == []

    results = json.loads((tmp_path / "results.json").read_text())["tests"]
    listed = subprocess.check_output([build / "gct", "list"], text=True).split()
    assert set(listed) <= set(results)
    assert any(test["result"] == "pass" for test in results.values())


def logs_of_surprises(folder):
    if not (folder / "results.json").exists():
        return ""
    results = json.loads((folder / "results.json").read_text())
    return "".join(results["tests"][key].get(log, "")
                   for key in results["gct"]["unexpected"] for log in ("out", "err", "dmesg"))
