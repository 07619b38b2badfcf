"""With no GPU, every hardware test is listed and described, and skips with a reason."""

import re
import subprocess

import pytest

# Matches no GPU, so that this holds on a machine that has one too.
NO_GPU = "pci:vendor=ffff"


@pytest.fixture(scope="module")
def binaries(build):
    folder = build / "tests/perf"
    names = (folder / "test-list.txt").read_text().split()[1:-2]
    assert names
    return [folder / name for name in names]


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_every_test_skips_with_a_reason(binaries):
    for binary in binaries:
        listed = output(binary, "--list-subtests").split()
        done = subprocess.run([binary, "--device", NO_GPU], capture_output=True, text=True)
        skipped = re.findall(r"^Test requirement: no .* GPU .*; .*\nSubtest (\S+): SKIP",
                             done.stdout, re.MULTILINE)
        assert listed
        assert (done.returncode, skipped, done.stderr) == (77, listed, "")


def test_every_test_has_a_description_of_its_own(binaries):
    texts = [text for binary in binaries
             for text in re.findall(r"^SUB .*\n((?:  .*\n)+)", output(binary, "--describe"),
                                    re.MULTILINE)]
    assert len(set(texts)) == len(texts)
    assert not [text for text in texts if "NO DOCUMENTATION" in text]
