"""Runs commands in a guest."""

import subprocess

import pytest


@pytest.fixture(scope="session")
def guest(build, tmp_path_factory):
    """Boots a guest for one command, and returns its subprocess.CompletedProcess.

    A string is run by sh; a list is run as it is. `options` are gct-vm's. Writes are real only
    under `cwd`, by default a new folder. Other keywords go to subprocess.run().
    """

    def run(gpu, command, *, options=(), cwd=None, timeout=240, **keywords):
        words = ["sh", "-c", command] if isinstance(command, str) else command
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
