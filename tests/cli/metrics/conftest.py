"""Fixtures of the tests of `gct metrics`."""

import os
import subprocess
import tarfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def metrics(build):
    def run(*arguments, status=0, env=None):
        result = subprocess.run(
            [build / "gct", "metrics", *arguments],
            capture_output=True,
            text=True,
            timeout=60,
            env={**os.environ, "GCT_METRICS": "", **(env or {})},
        )
        assert result.returncode == status, result.stdout[-2000:] + result.stderr
        return result.stderr if status == 2 else result.stdout

    return run


@pytest.fixture(scope="session")
def mesa_xml(root):
    return Path(subprocess.check_output([root / "scripts/fetch-metrics"], text=True).strip())


@pytest.fixture(scope="session")
def newer_xml(shared_data, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "newer-metrics"
    if not folder.exists():
        with tarfile.open(shared_data / "vendor-metrics.tar.xz") as archive:
            archive.extractall(folder)
    return folder / "vendor-metrics"


@pytest.fixture(params=["own", "mesa", "i915", "xe"])
def corpus(request, root):
    """Each folder of metric XML that there is."""
    if request.param == "own":
        return root / "metrics/intel"
    if request.param == "mesa":
        return request.getfixturevalue("mesa_xml")
    return request.getfixturevalue("newer_xml") / request.param
