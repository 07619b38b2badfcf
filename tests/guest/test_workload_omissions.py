"""Without any one state packet, the model names that packet and the workload's output is wrong."""

import os
import re

import pytest

import genxml

# One GPU for each way of laying out the stages; GCT_LONG=1 runs them all.
GPUS = ["ilk", "hsw", "lnl"]
if os.environ.get("GCT_LONG") == "1":
    GPUS += ["snb", "ivb", "bdw", "skl", "icl", "tgl", "mtl", "ptl"]

WORK = {"3DPRIMITIVE", "GPGPU_WALKER", "COMPUTE_WALKER"}
FLUSHES = {"PIPE_CONTROL", "MI_FLUSH", "MI_NOOP"}


def is_required_state(workload, index):
    packet = workload.packets[index]
    if packet.name == "MEDIA_STATE_FLUSH":  # The one packet that is required after the work.
        return True
    last_work = max(i for i, each in enumerate(workload.packets) if each.name in WORK)
    if packet.name in WORK | FLUSHES or index > last_work:
        return False
    if packet.name == "PIPELINE_SELECT":  # A new context starts in the 3D pipeline.
        return packet["Pipeline Selection"] == "GPGPU"
    if packet.name == "3DSTATE_CC_STATE_POINTERS":  # In a dispatch, it is a workaround.
        return workload.name == "draw"
    return packet.name != "3DSTATE_VF"  # It concerns indexed draws; Mesa's clear does without.


def outcomes(log):
    """For each workload, the result of each dynamic subtest."""
    return {name: dict(re.findall(r"^Dynamic subtest (\w+): (\w+)", text, re.MULTILINE))
            for name, text in re.findall(r"^Starting subtest: (\w+)$(.*?)^Subtest ", log,
                                         re.MULTILINE | re.DOTALL)}


@pytest.mark.parametrize("gpu", GPUS)
def test_each_state_packet_is_needed(guest, build, tmp_path, gpu):
    console = tmp_path / "console"
    result = guest(gpu, [build / "tests/unit/workload/omit-packets"],
                   options=["--strict", "--console", console])
    assert result.returncode == 122, result.stderr[-4000:]
    results, complaints = outcomes(result.stdout), console.read_text()

    workloads = [each for each in genxml.workloads(build).values()
                 if each.platform == gpu and each.name in ("draw", "dispatch")]
    assert workloads
    for workload in workloads:
        assert results[workload.name].pop("nothing") == "SUCCESS"
        required = {index: packet.name for index, packet in enumerate(workload.packets)
                    if is_required_state(workload, index)}
        assert [name for index, name in required.items()
                if results[workload.name][str(index)] != "FAIL"] == []
        named = re.findall(r": (\w+) (?:is missing|has not chosen)", complaints)
        assert {name.removesuffix("_FAST") for name in required.values()} - set(named) == set()
