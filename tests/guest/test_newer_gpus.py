"""Intel's own metric sets, and recordings of each unit, on the GPUs from Alder Lake on."""

import csv
import math
import os
import re
import shutil
import struct
import subprocess
from xml.etree import ElementTree

import pytest

XML = {"adl": "oa-adl.xml", "dg2": "oa-acmgt1.xml", "mtl": "oa-mtlgt3.xml", "lnl": "oa-lnl.xml",
       "bmg": "oa-bmg.xml", "ptl": "oa-ptl.xml"}
XE2_UNITS = {"GctAgentEvents": "1-sag", "GctMediaEvents": "2-vcs0"}
OTHER_UNITS = {"adl": {}, "dg2": {}, "mtl": {"GctMediaRatios": "1-vcs0"}, "lnl": XE2_UNITS,
               "bmg": XE2_UNITS | {"GctMediaEvents1": "3-vcs1"}, "ptl": XE2_UNITS}
UNDER_XE = {"lnl", "bmg", "ptl"}
GPUS = list(XML) if os.environ.get("GCT_LONG") == "1" else ["bmg"]
ONLY_ABSENT_PARTS = r"(.*: left out \(not on this GPU, or only for queries\).*\n)?"

FIRST_RECORD_TYPE = {"i915": 65536, "xe": 4}
# Behind the version record, a header and the device's numbers.
SET_NAME = slice(60, 316)
SET_UUID = slice(316, 356)

SCRIPT = """
record() {
    gct record -o $1 --set $1 -t 100ms 2>$1.log
}
record_with_igt() {
    rm -f igt
    "$IGT_RECORDER" --metric RenderBasic --output igt &
    until [ -s igt ] && [ $(stat -c %s igt) -gt 50000 ]; do
        kill -0 $!
        sleep 0.2
    done
    kill -INT $!
    wait $!
}

for set in GctRatios RenderBasic $OTHER_SETS; do
    record $set
done
perf --run-subtest every-metric-set-loads
[ "$IGT_RECORDER" ] || exit 0

# IGT's reader aborts where the timestamp's low 32 bits wrap, which they do not twice in a row.
record_with_igt
xe-perf-reader igt >/dev/null || record_with_igt
xe-perf-reader RenderBasic >/dev/null || record RenderBasic
"""


class Machine:
    def __init__(self, gpu, build, folder):
        self.gpu, self.build, self.folder = gpu, build, folder
        self.driver = "xe" if gpu in UNDER_XE else "i915"
        self.igt_recorder = shutil.which("xe-perf-recorder") if gpu in UNDER_XE else None
        self.log = ""

    def compile_sets(self, mesa_metrics):
        self.xml = mesa_metrics / XML[self.gpu]
        if not self.xml.exists():
            pytest.skip(f"this machine's mirror has no Mesa with {self.xml.name}")
        subprocess.run([self.build / "gct", "metrics", "compile", self.xml,
                        "-o", self.folder / "catalog"], check=True)

    def gct(self, *arguments, warnings=""):
        done = subprocess.run([self.build / "gct", *arguments, "--metrics", "catalog"],
                              cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0 and re.fullmatch(warnings, done.stderr), done
        return done.stdout

    def total(self, name):
        text = self.gct("decode", name, "--format", "csv", warnings=ONLY_ABSENT_PARTS)
        (row,) = csv.DictReader(text.splitlines())
        return row


@pytest.fixture(scope="module",
                params=[pytest.param(gpu, marks=pytest.mark.xdist_group(f"sets-{gpu}"))
                        for gpu in GPUS])
def machine(request, guest, build, mesa_metrics, tmp_path_factory):
    it = Machine(request.param, build, tmp_path_factory.mktemp(request.param))
    it.compile_sets(mesa_metrics)

    setup = f"set -e; export PATH='{build}':'{build}/tests/perf':$PATH GCT_METRICS=$PWD/catalog"
    setup += f" OTHER_SETS='{' '.join(OTHER_UNITS[it.gpu])}' IGT_RECORDER='{it.igt_recorder or ''}'"
    done = guest(it.gpu, setup + SCRIPT, cwd=it.folder)
    it.log = done.stdout + done.stderr
    assert done.returncode == 0, it.log
    return it


@pytest.fixture
def vendor_sets(machine):
    return list(ElementTree.parse(machine.xml).getroot())


def test_each_unit_gives_a_sound_recording_in_its_drivers_format(machine):
    for name, unit in ({"GctRatios": "0-rcs0"} | OTHER_UNITS[machine.gpu]).items():
        assert f", unit {unit}," in (machine.folder / f"{name}.log").read_text()
        (first_type,) = struct.unpack_from("<I", (machine.folder / name).read_bytes())
        assert first_type == FIRST_RECORD_TYPE[machine.driver]
        findings = machine.gct("check", name)

        total = machine.total(name)
        clocks = int(total["GpuCoreClocks"])
        assert int(total["GpuTime"]) >= 100e6
        if name.endswith("Ratios"):
            assert "ratios   ok" in findings
            assert int(total["Boolean3"]) == pytest.approx(clocks / 4, abs=2)
        elif name.startswith("GctMediaEvents"):
            assert int(total["VideoBusyCycles"]) < clocks / 10


def test_the_kernel_accepts_every_vendor_set(machine, vendor_sets):
    assert f" and {len(vendor_sets)} of the vendor's." in machine.log
    assert "Subtest every-metric-set-loads: SUCCESS" in machine.log


def test_every_vendor_counter_evaluates_from_the_devices_topology(machine, vendor_sets):
    """The reports of one set of each unit are relabelled; the topology is the kernel's.

    decode may leave out only the counters of a part that is fused off.
    """
    for node in vendor_sets:
        symbol = node.get("symbol_name")
        is_media = "MPEC" in node.get("oa_format", "")
        reports = list(OTHER_UNITS[machine.gpu])[-1] if is_media else "RenderBasic"
        data = bytearray((machine.folder / reports).read_bytes())
        data[SET_NAME] = symbol.encode().ljust(256, b"\0")
        data[SET_UUID] = node.get("hw_config_guid").encode().ljust(40, b"\0")
        (machine.folder / "relabelled").write_bytes(data)

        total = machine.total("relabelled")
        for counter in node.iter("counter"):
            name = counter.get("symbol_name")
            if name in total or not counter.get("availability"):
                assert name in total and math.isfinite(float(total[name])), f"{symbol}.{name}"


@pytest.mark.parametrize("name", ["RenderBasic", "igt"])
def test_igts_reader_gives_our_values(machine, vendor_sets, name):
    if not machine.igt_recorder:
        pytest.skip("xe-perf-recorder, of IGT 2, is not on the PATH or is not for this GPU")
    text = subprocess.check_output(["xe-perf-reader", "--counters", "all", machine.folder / name],
                                   text=True, timeout=30)
    theirs = [dict(re.findall(r"^ +(\w+): (\S+)$", span, re.M))
              for span in text.split("\nTime: ")[1:]]
    ours = list(csv.DictReader(machine.gct("decode", name, "--by=context", "--format=csv",
                                           warnings="(?s).*").splitlines()))
    assert theirs and len(theirs) == len(ours)
    # IGT takes every GPU under xe for one slice.
    by_slices = {counter.get("symbol_name") for counter in vendor_sets[0].iter("counter")
                 if "$SliceTotalCount" in counter.get("equation")}
    for their_span, our_span in zip(theirs, ours):
        both = their_span.keys() & our_span.keys() - by_slices
        assert len(both) > 3
        assert ({name: float(our_span[name]) for name in both} ==
                pytest.approx({name: float(their_span[name]) for name in both}, abs=1e-3))


def test_a_core_that_is_fused_off_is_left_out(guest, build, mesa_metrics, tmp_path):
    """Of the newest GPUs, only Panther Lake has a set that counts each core's clocks."""
    machine = Machine("ptl", build, tmp_path)
    machine.compile_sets(mesa_metrics)
    done = guest("ptl", f"'{build}/gct' record -o TestOa --set TestOa -t 100ms --metrics catalog",
                 cwd=tmp_path)
    assert done.returncode == 0, done

    total = machine.total("TestOa")
    cores = [core for core in range(6) if f"TEST_EVENT1_CYCLES_XECORE{core}" in total]
    assert cores == [0, 1, 3, 4, 5]
    assert float(total["TEST_EVENT1"]) == pytest.approx(100, abs=0.1)
    assert float(total["TEST_EVENT2"]) == pytest.approx(50, abs=0.1)
