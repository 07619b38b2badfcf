"""Debian's Mesa in a guest: its query completes, and our draw sends what its clear does."""

import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import genxml

WIDTH, HEIGHT = 64, 32
DRIVERS = {"hsw": "crocus", "tgl": "iris"}
# Debian 12's Mesa has no Xe2, so that takes a download of Mesa 26.
if os.environ.get("GCT_LONG") == "1":
    DRIVERS["lnl"] = "iris"

# The query's own packets, and the flushes and waits, which depend on what came before.
NOT_STATE = {"MI_REPORT_PERF_COUNT", "MI_STORE_REGISTER_MEM", "MI_LOAD_REGISTER_MEM",
             "PIPE_CONTROL", "MI_SEMAPHORE_WAIT", "MI_BATCH_BUFFER_END"}

# Fields in which we differ from Mesa on purpose, as patterns for "packet/field".
DIFFERENCES = {
    "the state lies elsewhere": [
        r".*(Pointer|Address).*(?<!Enable)(?<!Valid)",
        r"3DSTATE_BINDING_TABLE_POOL_ALLOC/Binding Table Pool Buffer Size",
        r"STATE_BASE_ADDRESS/(Dynamic State|Instruction) Buffer Size"],
    "the target has another size": [r"3DSTATE_DRAWING_RECTANGLE(_FAST)?/.* Max"],
    "the colour is in our kernel, not in an attribute": [
        r"3DSTATE_VERTEX_(BUFFERS|ELEMENTS)/(DWord Length|.*State/1/.*|Element/2/.*)",
        r"3DSTATE_VF_INSTANCING/Vertex Element Index",
        r"3DSTATE_SBE/(Number of SF Output Attributes|Constant Interpolation Enable)",
        r"3DSTATE_PS(_EXTRA)?/Attribute Enable"],
    "our vertices have no depth and no layer": [
        r"3DSTATE_VERTEX_BUFFERS/.*/Buffer (Pitch|Size)",
        r"3DSTATE_VERTEX_ELEMENTS/.*/Source Element Format",
        r"3DSTATE_VERTEX_ELEMENTS/Element/0/(Vertex Buffer Index|Component [01] Control)",
        r"3DSTATE_VERTEX_ELEMENTS/Element/1/Component 2 Control",
        r"3DSTATE_VF_SGVS/InstanceID.*"],
    "our draw is meant to be counted": [r"3DSTATE_(VF_STATISTICS|WM)/Statistics Enable"],
    "one size suits the smallest part of a generation": [
        r"3DSTATE_URB_VS/VS Number of URB Entries",
        r"3DSTATE_SF/Deref Block Size",
        r"3DSTATE_PS/Maximum Number of Threads"],
    "our kernel has one width": [
        r"3DSTATE_PS/(8 Pixel Dispatch Enable|Dispatch GRF Start Register .* Data 2)"],
    "we push no constants": [r"3DSTATE_PUSH_CONSTANT_ALLOC_../Constant Buffer (Size|Offset)"],
    "Mesa 22 sent this packet without gen12's fifth dword": [r"3DSTATE_TE/DWord Length"],
    "we never multisample": [r"3DSTATE_SAMPLE_PATTERN/(2|4|8|16)x .*"],
    "Mesa leaves these at zero, which does no harm to a rectangle without depth": [
        r"3DSTATE_SF/(Cull Mode|Depth Buffer Surface Format)",
        r"3DSTATE_PS/Binding Table Entry Count"],
}
XE2_DIFFERENCES = {
    "we use no cache, as IGT does, so that the CPU sees the output": [
        r".*MOCS", r"STATE_BASE_ADDRESS/L1 Cache Control"],
    "these tune speed, and we reset every mode to its default": [
        r"3DSTATE_WM/Walking Granularity",
        r"STATE_COMPUTE_MODE/(Async Compute Thread Limit|.*Mask[12]?)"],
}


def newer_python(root):
    tree = Path(subprocess.check_output([root / "scripts/fetch-radeonsi"], text=True).strip())
    libraries = tree / "usr/lib/x86_64-linux-gnu"
    return [f"__EGL_VENDOR_LIBRARY_FILENAMES={tree}/usr/share/glvnd/egl_vendor.d/50_mesa.json",
            libraries / "ld-linux-x86-64.so.2", "--library-path", libraries, sys.executable]


def run_clear(guest, root, gpu):
    python = newer_python(root) if gpu == "lnl" else [sys.executable]
    result = guest(gpu, ["env", "INTEL_DEBUG=bat", *python, "-I", "-S",
                         root / "tests/guest/mesa_clear.py", str(WIDTH), str(HEIGHT)])
    assert result.returncode == 0, result.stderr[-4000:]
    return result


def logged_packets(log, gen):
    """Mesa prints each dword that has a field on a line of its own, after its address."""
    for text in re.split(r"^(?=0x\w+:  0x\w+:  \w)", log, flags=re.MULTILINE)[1:]:
        start, header = (int(word, 16) for word in text.split(":")[:2])
        dwords = {int(address, 16): int(value, 16) for address, value in
                  re.findall(r"^(0x\w+):  (0x\w+) : Dword", text, re.MULTILINE)}
        body = [dwords.get(start + 4 * i, 0) for i in range(1, gen.dwords(header))]
        yield from gen.packets(struct.pack(f"{1 + len(body)}I", header, *body))


def state_at_draw(packets):
    """The last packet of each kind, up to the first rectangle."""
    state = {}
    for packet in packets:
        if packet.name not in NOT_STATE:
            state[packet.name] = packet
        if packet.name == "3DPRIMITIVE" and packet["Primitive Topology Type"] == "RECTLIST":
            return state
    pytest.fail("no rectangle was drawn")


def fields(value, path):
    if not isinstance(value, (dict, list)):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, part in parts
            for name, leaf in fields(part, f"{path}/{key}").items()}


def check_query(clear, gpu):
    answer = json.loads(clear.stdout)
    assert gpu.upper() in answer["renderer"]
    assert answer["counters"]["GPU Time Elapsed"] > 0
    if gpu == "lnl":
        assert answer["counters"]["Pixel Write"] == WIDTH * HEIGHT
        return
    assert f"{DRIVERS[gpu]}_perf.c" in clear.stderr
    # From gen8 Intel's formula takes A26 for quads, and the model counts as IGT finds it to.
    assert answer["counters"]["Samples Written"] == WIDTH * HEIGHT * (1 if gpu == "hsw" else 4)


def check_omissions_have_reasons(root, ours, theirs):
    sources = "".join(path.read_text() for path in (root / "lib/intel/workload").glob("*.c"))
    explained = set(re.findall(r"\w+", " ".join(re.findall(r"^ \* - (.*?):", sources, re.M))))
    assert theirs.keys() - ours.keys() - explained == set()


def check_fields(ours, theirs, differences):
    on_purpose = re.compile("|".join(sum(differences.values(), [])))
    unexplained = {}
    for name in ours.keys() & theirs.keys():
        our_fields = fields(ours[name], name)
        for field, value in fields(theirs[name], name).items():
            if our_fields.get(field) != value and not on_purpose.fullmatch(field):
                unexplained[field] = f"Mesa has {value!r}, we have {our_fields.get(field)!r}"
    assert unexplained == {}


@pytest.mark.parametrize("gpu", DRIVERS)
def test_mesa_measures_a_clear_that_our_draw_matches(guest, root, build, gpu):
    draw = genxml.workloads(build)[gpu, "draw"]
    ours = state_at_draw(draw.packets)
    clear = run_clear(guest, root, gpu)
    theirs = state_at_draw(logged_packets(clear.stderr, draw.gen))

    check_omissions_have_reasons(root, ours, theirs)
    check_fields(ours, theirs, DIFFERENCES | (XE2_DIFFERENCES if gpu == "lnl" else {}))
    check_query(clear, gpu)
