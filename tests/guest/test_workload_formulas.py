"""That a wrong vendor formula fails known-work, and that a fault in counting any work does."""

import re
import subprocess

import pytest

TEST_FAILED = 98

SHADER_FAULTS = ["pixel-fates-lost", "shader-messages-lost", "instructions-lost"]
FAULTS = {"lnl": [*SHADER_FAULTS, "triangle-fates-lost"], "mtl": SHADER_FAULTS,
          "hsw": ["vertex-threads-lost"]}
# For each counter, the work that must show it wrong.
XE2_FINDINGS = {
    "PIXEL_BLEND": "blended pixels",
    "SAMPLER_2X2_READ": "textured pixels",
    "SHADER_PIX_KILL": "discarded pixels",
    "POSTPS_DEPTH_STENCIL_TEST_FAIL": "pixels that fail the late depth test",
    "POSTPS_ALPHA_TEST_FAIL": "pixels that fail the alpha test",
    "STRIPSFAN_OBJECT_COUNT": "drawn triangles",
    "CLIPPER_PRIMITIVE_CULL": "triangles that the clipper culls",
    "STRIPSFAN_OBJECT_CULL": "triangles that set-up culls",
    "CLIPPER_PRIMITIVE_FAR_NEAR_CLIP": "clipped triangles",
    "STREAMOUT_OUTPUT_VERTEX_COUNT": "streamed triangles",
    "LOAD_STORE_CACHE_BYTE_READ": "global reads in a dispatch",
    "LOAD_STORE_CACHE_BYTE_WRITE": "global writes in a dispatch",
    "SLM_BYTE_READ": "local reads in a dispatch",
    "SLM_BYTE_WRITE": "local writes in a dispatch",
    "L3_ATOMIC_ACCESS": "atomics in a dispatch",
    "XVE_INST_EXECUTED_BARRIER": "barriers in a dispatch",
    "XVE_INST_EXECUTED_FP32": "FP32 instructions in a dispatch",
    "XVE_INST_EXECUTED_FP16": "FP16 instructions in a dispatch",
    "XVE_INST_EXECUTED_INT32": "integer instructions in a dispatch",
    "XVE_INST_EXECUTED_MATH": "math instructions in a dispatch",
    "XVE_INST_EXECUTED_SEND_ALL": "sends in a",
}
# These need a counter of the stage's threads, or of early failures, which Xe2's sets lack.
XE_LPG_FINDINGS = {
    "EarlyDepthTestFails": "pixels that fail the early depth test",
    "VsFpuActive": "FP32 instructions in a vertex shader",
    "PsSendActive": "sends in a pixel shader",
}


@pytest.mark.parametrize("gpu, file, tests, findings", [
    ("lnl", "oa-lnl.xml", "vendor-*-formulas", XE2_FINDINGS),
    ("mtl", "oa-mtlgt3.xml", "vendor-basic-formulas", XE_LPG_FINDINGS),
    ("hsw", "oa-hsw.xml", "vendor-basic-formulas", {"VsThreads": "drawn triangles"}),
], ids=["lnl", "mtl", "hsw"])
def test_a_fault_is_named_with_its_counter_its_work_and_both_values(
        guest, build, mesa_metrics, tmp_path, gpu, file, tests, findings):
    if not (mesa_metrics / file).exists():
        pytest.skip(f"the Mesa that could be had lacks {file}")
    subprocess.run([build / "gct", "metrics", "compile", mesa_metrics / file, "-o", "sets"],
                   cwd=tmp_path, check=True)
    faults = [f"--fault={name}" for name in FAULTS[gpu]]
    command = [build / "tests/perf/known-work", "--run-subtest", tests, "--metrics", "sets"]
    result = guest(gpu, command, options=["--strict", *faults], cwd=tmp_path)
    assert result.returncode == TEST_FAILED, result.stderr[-4000:]
    assert [counter for counter, work in findings.items() if not re.search(
        rf"\.{counter} counts [\d.]+ for {work}.*, and should count \d", result.stdout)] == []
    assert "Dynamic subtest written-pixels: SUCCESS" in result.stdout


def test_the_script_finds_which_doubled_formulas_are_noticed(guest, root, mesa_metrics, tmp_path):
    output = subprocess.check_output([root / "scripts/doubled-formulas", "--prepared", "tgl",
                                      "--metrics", mesa_metrics, "-o", tmp_path], text=True)
    noticed, missed = re.fullmatch(r"tgl: (\d+) of \d+ noticed\n  not noticed: (.*)\n",
                                   output).groups()
    assert int(noticed) >= 18
    assert "HsThreads" in missed.split() and "ShaderBarriers" not in missed.split()
