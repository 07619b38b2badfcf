"""Many faults in one guest, each switched on only for the tests that are meant to catch it."""

import argparse
import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from lib import campaign

LASTING = "lasting"
TEST_FAILED = 98
TEST_SECONDS = 60

# A failure counts only if the test passes once the fault is gone. That also shows that the GPU is
# sound again for the next fault.
PRELUDE = f"""
catches() {{
    fault=$1
    shift
    echo "== $fault: $*" >&2
    echo "$fault" >switch
    timeout {TEST_SECONDS} "$@" >&2
    status=$?
    : >switch
    [ $status = {TEST_FAILED} ] || return
    echo "== healthy: $*" >&2
    timeout {TEST_SECONDS} "$@" >&2 && echo "$fault"
}}
"""


def read_catchers() -> dict[str, list[str]]:
    lines = (campaign.ROOT / "tests/faults.txt").read_text().splitlines()
    rows = (line.split() for line in lines if line[:1].isalpha())
    return {fault: tests for fault, *tests in rows}


def attempt(fault: str, test: str) -> str:
    binary, *names = test.split("@")
    selection = [f"{option}={name}"
                 for option, name in zip(["--run-subtest", "--dynamic-subtest"], names)]
    return shlex.join(["catches", fault, str(campaign.ROOT / "build/tests/perf" / binary),
                       *selection])


def try_in_one_guest(arguments: argparse.Namespace, machine: campaign.Machine,
                     faults: Sequence[str], catchers: Mapping[str, Sequence[str]]) -> set[str]:
    """Returns the faults that were caught."""
    known = [fault for fault in faults if LASTING not in catchers.get(fault, [LASTING])]
    if not known:
        return set()
    script = PRELUDE + "\n".join(" || ".join(attempt(fault, test) for test in catchers[fault])
                                 for fault in known)
    vendor_sets = campaign.ROOT / "build/vendor.catalog"
    environment = {"GCT_METRICS": str(vendor_sets)} if vendor_sets.exists() else {}
    folder = arguments.output / machine.name
    with campaign.open_log(folder) as log, tempfile.TemporaryDirectory(dir=folder) as work:
        (Path(work) / "script").write_text(script)
        done = subprocess.run(
            [campaign.GCT_VM, *machine.options, "--kernel", arguments.kernel, "--fast-load",
             "--timeout", str(TEST_SECONDS * (len(known) + 1)), "--allow-lost-files",
             "--fault-switch", "switch", *(f"--fault={fault}" for fault in known),
             "--", "sh", "script"],
            cwd=work, env=environment | os.environ, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=log, text=True)
    return set(done.stdout.split())
