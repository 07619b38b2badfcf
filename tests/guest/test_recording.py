"""gct record under the real driver, read back by gct and by IGT's reader."""

import csv
import json
import subprocess

import pytest

SCRIPT = """
configs() { ls /sys/class/drm/card*/metrics; }
configs >configs.before
gct record -o timed --set renderbasic --duration 300ms; echo $? >timed.rc
gct record -o around --set GctRatios -- sh -c 'gct record -t 1 -o busy 2>busy.log; exit 3'
echo $? >around.rc
gct record -o - -- echo noise 2>/dev/null | gct decode --format json - >piped.json

# Sends signal $2 to a recorder once its file $1 has some reports.
interrupt() {
    gct record -o "$1" --set RenderBasic &
    until [ "$(stat -c %s "$1" 2>/dev/null || echo 0)" -gt 10000 ]; do
        kill -0 $! || return
        sleep 0.1
    done
    kill -"$2" $!
    wait $!
}
interrupt interrupted INT; echo $? >interrupted.rc
interrupt killed KILL
gct record -o /dev/full -t 1 2>full.log; echo $? >full.rc
configs >configs.after
"""
XML = {"hsw": "oa-hsw.xml", "tgl": "oa-tglgt2.xml"}


@pytest.mark.parametrize("gpu", XML)
def test_record(guest, build, mesa_metrics, tmp_path, gpu):
    xml = mesa_metrics / XML[gpu]
    done = guest(gpu, f"export PATH='{build}':$PATH GCT_METRICS='{xml}'\n{SCRIPT}", cwd=tmp_path)
    assert done.returncode == 0, done.stderr

    def text(name):
        return (tmp_path / name).read_text().strip()

    def gct(*arguments):
        result = subprocess.run(
            [build / "gct", *arguments, "--metrics", xml],
            cwd=tmp_path, capture_output=True, text=True,
        )
        assert (result.returncode, result.stderr) == (0, ""), result.stdout
        return result.stdout

    statuses = [text(f"{name}.rc") for name in ("timed", "around", "interrupted", "full")]
    assert statuses == ["0", "1", "0", "2"], done.stderr
    assert "another program has the counters" in text("busy.log")
    assert not (tmp_path / "busy").exists()
    assert "No space left" in text("full.log")
    assert text("configs.after") == text("configs.before")
    assert json.loads(text("piped.json"))["reports"] >= 2
    assert "ratios   ok" in gct("check", "around")
    verdict = gct("check", "timed")
    assert "period   ok" in verdict and "maxima   ok" in verdict

    for name in "timed", "interrupted", "killed":
        (total,) = csv.DictReader(gct("decode", name, "--format", "csv").splitlines())
        assert int(total["GpuTime"]) >= (300e6 if name == "timed" else 10e6)
        theirs = subprocess.run(
            ["i915-perf-reader", tmp_path / name], capture_output=True, text=True
        )
        assert theirs.returncode == 0, theirs.stderr
        assert f"Reports: {int(total['last_report']) + 1}\n" in theirs.stdout
