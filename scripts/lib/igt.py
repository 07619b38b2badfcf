"""IGT's own test programs, from a Debian tree, as commands for a guest."""

import shlex
from pathlib import Path

from lib import campaign

SUBTEST_SECONDS = 60


def command(root: Path, name: str) -> list[str]:
    """A tree of another distribution runs through its own loader."""
    binary = root / "usr/libexec/igt-gpu-tools" / name
    libraries = root / "usr/lib/x86_64-linux-gnu"
    if not binary.is_file():
        campaign.refuse(f"there is no {binary}; name a tree that has IGT 2.5")
    if root == Path("/"):
        return [str(binary)]
    return [str(libraries / "ld-linux-x86-64.so.2"), "--library-path", str(libraries), str(binary)]


def script_for_all(root: Path, name: str) -> str:
    """Runs each subtest but those that suspend the guest, which nothing would wake."""
    program = shlex.join(command(root, name))
    return (f'for name in $({program} --list-subtests | grep -v suspend); do '
            f'timeout -k 5 {SUBTEST_SECONDS} {program} --run-subtest "$name"; done')
