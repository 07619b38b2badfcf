"""A guest with two GPUs: each is tested, and each result names its GPU."""

import json
import os
import re

import pytest

PAIRS = [("tgl", "cik")] + ([("hsw", "navi31")] if os.environ.get("GCT_LONG") == "1" else [])
SCRIPT = r"""
run() { gct run -m -t 'snapshots@monotonic' -t 'perf@mmio-triggered-reports' "$@"; }
run both >both.txt; echo "both $?"
run --device pci:device=integrated one >/dev/null; echo "one $?"
run --gpu tgl named 2>named.txt; echo "named $?"
gct info --name
$IGT_TEST_ROOT/perf --run-subtest mmio-triggered-reports >alone.txt 2>&1; echo "alone $?"
"""


@pytest.fixture
def environment(build, tmp_path):
    """A guest is slow to list all binaries."""
    root = tmp_path / "root"
    root.mkdir()
    for name in ("snapshots", "perf", "amd_control"):
        (root / name).symlink_to(build / "tests/perf" / name)
    (root / "test-list.txt").write_text("snapshots perf amd_control")
    return os.environ | {"IGT_TEST_ROOT": str(root), "PATH": f"{build}:{os.environ['PATH']}"}


def results_by_gpu(folder):
    tests = json.loads((folder / "results.json").read_text())["tests"]
    return {(key.removeprefix("igt@"), attempt["gct"]["gpu"]): attempt["result"]
            for key, test in tests.items() for attempt in test["gct"].get("attempts", [test])}


def test_an_arc_beside_an_integrated_gpu(guest, environment, tmp_path):
    # The fault is one that only the Arc can have.
    done = guest("tgl", SCRIPT, options=["--gpu", "dg2", "--fault", "trigger-marker-lost"],
                 cwd=tmp_path, env=environment)
    assert done.stdout.splitlines() == ["both 1", "one 0", "named 2", "tgl+dg2", "alone 98"], \
        done.stderr
    assert results_by_gpu(tmp_path / "both").items() >= {
        ("snapshots@monotonic", "tgl"): "pass", ("perf@mmio-triggered-reports", "tgl"): "skip",
        ("snapshots@monotonic", "dg2"): "pass", ("perf@mmio-triggered-reports", "dg2"): "fail",
    }.items()
    assert re.search(r"dg2: igt@perf@mmio.*\n.*both/dg2/.*\n.*--gpu tgl,dg2 .*slot=0000:00:04\.0",
                     (tmp_path / "both.txt").read_text())
    assert re.search("GPU: tgl.*SKIP.*GPU: dg2.*FAIL", (tmp_path / "alone.txt").read_text(), re.S)


@pytest.mark.parametrize("intel, amd", PAIRS)
def test_a_radeon_beside_an_integrated_gpu(guest, environment, tmp_path, intel, amd):
    done = guest(f"{intel},{amd}", "gct survey -t perf@report-timestamps -t busy-within-elapsed && "
                 "tar -xf gct-survey.tar.gz --no-same-owner",
                 cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert results_by_gpu(tmp_path / "gct-survey") == {
        ("perf@report-timestamps", intel): "pass", ("perf@report-timestamps", amd): "skip",
        ("amd_control@busy-within-elapsed", intel): "skip",
        ("amd_control@busy-within-elapsed", amd): "pass"}
    assert list(tmp_path.glob(f"gct-survey/recordings/{intel}/*/perf@report-timestamps.record"))
