"""Debian's intel_dump_decode walks our batches. It knows the packets up to Haswell."""

import re
import subprocess

import pytest

SNAPSHOT = "MI_REPORT_PERF_COUNT"


@pytest.mark.parametrize("gpu, pci_id, snapshot, packets", [
    # The decoder gives gen5's opcode the name that it has had since gen6.
    ("ilk", "0x0046", "MI_FLUSH_DW", 4),
    ("snb", "0x0102", SNAPSHOT, 2),
    ("ivb", "0x0162", SNAPSHOT, 2),
    ("hsw", "0x0412", SNAPSHOT, 2),
])
def test_no_complaint(build, tmp_path, gpu, pci_id, snapshot, packets):
    batch = tmp_path / "batch"
    batch.write_bytes(subprocess.check_output([build / "tests/unit/core/dump_batch", gpu]))
    text = subprocess.check_output(["intel_dump_decode", "--devid", pci_id, "--binary", batch],
                                   stderr=subprocess.STDOUT, text=True)
    offsets = [int(offset, 16) for offset in re.findall(r"^(0x\w{8}):", text, re.MULTILINE)]

    assert offsets == list(range(0, batch.stat().st_size, 4))
    assert not re.search("bad|unknown|error", text, re.IGNORECASE)
    assert text.count(snapshot) == packets
    assert "MI_BATCH_BUFFER_END" in text
