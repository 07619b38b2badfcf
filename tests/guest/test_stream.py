"""What a run of the whole suite cannot show about streams."""

import re
import subprocess


def test_reports_stay_sound_while_the_timestamp_wraps(guest, build):
    """The model's timestamp wraps some seconds after its first use, so the test runs alone."""
    done = guest("skl", f"GCT_LONG=1 '{build}/tests/perf/perf' --run-subtest wrap-timestamp")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Subtest wrap-timestamp: SUCCESS" in done.stdout


FAIL_THEN_KILL = """
configs() { echo "$1: $(ls /sys/class/drm/card*/metrics/ | wc -l)"; }
GCT_ARTIFACT_DIR=. "$PERF" --run-subtest boolean-ratios --dynamic-subtest GctRatios
configs "after a failure"

GCT_LONG=1 setsid "$PERF" --run-subtest buffer-lap >/dev/null 2>&1 &
until [ "$(ls /sys/class/drm/card*/metrics/)" ]; do sleep 0.02; done
kill -STOP -$!
"$PERF" --run-subtest missing-sample-flags
configs "after a reuse"
kill -KILL -$!
wait
while grep -q perf /sys/kernel/debug/dri/*/clients; do sleep 0.02; done
configs "after a kill"
"$PERF" --run-subtest sysctl-defaults
configs "after the next run"
"""


def test_a_failure_leaves_a_recording_and_no_end_leaves_a_config(guest, build, tmp_path):
    done = guest("hsw", f"PERF='{build}/tests/perf/perf'\n{FAIL_THEN_KILL}", cwd=tmp_path,
                 options=["--fault", "boolean-write-ignored"], timeout=90)
    log = done.stdout + done.stderr
    assert "Subtest boolean-ratios: FAIL" in log
    assert dict(re.findall(r"^after (.*): (\d+)$", log, re.M)) == {
        "a failure": "0", "a reuse": "1", "a kill": "1", "the next run": "0",
    }, log

    recording = tmp_path / "perf@boolean-ratios@GctRatios.record"
    checked = subprocess.run([build / "gct", "check", recording], capture_output=True, text=True)
    assert checked.returncode == 1
    assert "B3" in checked.stdout + checked.stderr
