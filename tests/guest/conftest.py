"""Runs commands in a guest."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def fetch_kernel(root):
    """Returns the folder of a kernel series, which is downloaded the first time."""

    def fetch(series):
        script = root / "scripts/fetch-kernel"
        return Path(subprocess.check_output([script, series], text=True).strip())

    return fetch


@pytest.fixture(scope="session")
def guest(build, fetch_kernel, tmp_path_factory):
    """Boots a guest for one command, and returns its subprocess.CompletedProcess.

    A string is run by sh; a list is run as it is. `options` are gct-vm's. Writes are real only
    under `cwd`, by default a new folder. The driver is loaded fast, unless a test needs it
    `traceable` and signed. Other keywords go to subprocess.run().
    """

    def run(gpu, command, *, options=(), cwd=None, timeout=240, traceable=False, **keywords):
        fetch_kernel(next((series for series in ("6.12", "6.1") if series in options), "7"))
        words = ["sh", "-c", command] if isinstance(command, str) else command
        options = [*options] if traceable or gpu == "none" else ["--fast-load", *options]
        keywords.setdefault("text", True)
        if "input" not in keywords:
            keywords.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run(
            [build / "gct-vm", "--gpu", gpu, "--timeout", str(timeout), *options, "--", *words],
            cwd=cwd or tmp_path_factory.mktemp("guest"),
            capture_output=True,
            check=False,
            **keywords,
        )

    return run
