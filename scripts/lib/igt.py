"""IGT's own test programs, from a Debian tree, as commands for a guest."""

import re
import shlex
from pathlib import Path

from lib import campaign

# enable-race takes up to 16 s on each engine.
SUBTEST_SECONDS = 120
SKIPPED = 77
ENDED = "# Ended:"
QUIET = campaign.ROOT / "build/tests/unit/intel_model/igt_quiet.so"


def command(root: Path, name: str, debug_lines: bool) -> list[str]:
    """A tree runs through its own loader, since it may be of another distribution."""
    binary = root / "usr/libexec/igt-gpu-tools" / name
    libraries = root / "usr/lib/x86_64-linux-gnu"
    if not binary.is_file():
        campaign.refuse(f"there is no {binary}; name a tree that has IGT 2.5")
    if not debug_lines and not QUIET.is_file():
        campaign.refuse(f"there is no {QUIET}; build the unit tests")
    return [str(libraries / "ld-linux-x86-64.so.2"),
            "--library-path", f"{libraries}:{QUIET.parent}",
            *([] if debug_lines else ["--preload", QUIET.name]), str(binary)]


def script_for_all(root: Path, name: str, pattern: str, after_each: str) -> str:
    """Runs each subtest that matches, unless it suspends the guest, which nothing would wake."""
    program = shlex.join(command(root, name, debug_lines=False))
    return (f'for name in $({program} --list-subtests | grep -P -- {shlex.quote(pattern)} | '
            f'grep -v suspend); do '
            f'timeout -k 5 {SUBTEST_SECONDS} {program} --run-subtest "$name"; '
            f'echo "{ENDED} {name}@$name $?"; {after_each}; done')


def statuses(log: str) -> dict[str, int]:
    """The exit status of each subtest, from the output of `script_for_all`."""
    return {name: int(status)
            for name, status in re.findall(rf"{ENDED} (\S+) (\d+)$", log, re.MULTILINE)}
