"""Each driver moves a buffer out of a discrete GPU's memory with the model's blitter."""

import pytest


@pytest.mark.parametrize("gpu", ["dg2", "bmg"])
def test_a_buffer_survives_eviction(guest, build, gpu):
    done = guest(gpu, [build / "tests/unit/workload/evict"])
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Subtest eviction: SUCCESS" in done.stdout
