"""Debian's own Intel tools, unmodified, on the emulated GPUs."""

import re
import subprocess

import pytest

RATIOS = [0, 1, 1, 1 / 2, 1 / 3, 1 / 3, 1 / 6, 2 / 3]
DRIVER_WARNINGS = "dmesg --level=emerg,alert,crit,err,warn | grep -E 'i915|drm|00:02.0' >warnings"
# The recorder's output starts to grow once its stream runs.
RECORD = """
i915-perf-recorder --metric TestOa --perf-period 0.001 --output test.record &
until [ -s test.record ] && [ $(stat -c %s test.record) -gt 50000 ]; do
    kill -0 $! || exit 1
    sleep 0.2
done
kill -INT $!
wait $! || exit 1
"""


@pytest.mark.parametrize("gpu", ["skl", "tgl"])
def test_intels_test_set_gives_its_eight_ratios(guest, tmp_path, gpu):
    done = guest(gpu, f"{RECORD}\n{DRIVER_WARNINGS}; true", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "warnings").read_text() == ""

    text = subprocess.check_output(
        ["i915-perf-reader", "--counters", "all", tmp_path / "test.record"], text=True,
        timeout=30)
    spans = [{name: int(value) for name, value in re.findall(r"^ +(\w+): (\d+)$", span, re.M)}
             for span in text.split("\nTime: ")[1:]]
    assert sum(span["GpuCoreClocks"] for span in spans) > 10**6
    for span in spans:
        shares = [ratio * span["GpuCoreClocks"] for ratio in RATIOS]
        assert [span[f"Counter{n}"] for n in range(8)] == pytest.approx(shares, abs=1)


# The test spins the render engine for minutes. Its first busy reading ends the wait.
WATCH = """
GCT_LONG=1 "$PERF_PMU" --run-subtest busy-wrap >spin.log 2>&1 &
until grep -qs '^drm-engine-render:.[1-9]' /proc/[0-9]*/fdinfo/*; do kill -0 $! || exit 1; done
intel_gpu_top -J -s 300 | grep -m 3 -A 1 '"Render/3D' >top
kill $!
"""


def test_intel_gpu_top_shows_a_spinning_engine_as_busy(guest, build, tmp_path):
    done = guest("tgl", f"PERF_PMU='{build}/tests/perf/perf_pmu'\n{WATCH}", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    shares = re.findall(r'"busy": "?([\d.]+)', (tmp_path / "top").read_text())
    assert max(map(float, shares)) > 80
