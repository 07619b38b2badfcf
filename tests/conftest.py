"""Fixtures that every Python test shares."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("GCT_BUILD_DIR", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def shared_data():
    """Other projects' sample files, which are kept outside the repository."""
    folder = Path(os.environ.get("GCT_SAMPLE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no sample data in {folder}; set GCT_SAMPLE_DATA to its folder")
    return folder
