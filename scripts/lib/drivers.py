"""Builds of a driver with some of its source edited."""

import fcntl
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lib import campaign
from lib.mutation import Mutant, RuleError


def build(kernel: str, driver: str, *words: str) -> Path:
    script = campaign.ROOT / "scripts/build-driver"
    done = subprocess.run([script, "--kernel", kernel, driver, *words], text=True,
                          capture_output=True)
    if done.returncode:
        raise RuleError(f"{driver} does not build:\n{done.stderr[-4000:]}")
    return Path(done.stdout.strip())


def restore_sources(tree: Path) -> None:
    for original in tree.rglob("*.original"):
        # Written, not moved back, so that make sees a change.
        original.with_suffix("").write_bytes(original.read_bytes())
        original.unlink()


class Driver:
    def __init__(self, kernel: str, name: str) -> None:
        self.kernel, self.name = kernel, name
        self.tree = build(kernel, name, "--source")

    @contextmanager
    def pristine(self) -> Iterator[Path]:
        """Has the tree to itself, with no edit in it before or after."""
        with open(self.tree / "mutants.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            restore_sources(self.tree)
            try:
                yield self.tree
            finally:
                restore_sources(self.tree)

    @contextmanager
    def module(self, rules: Sequence[Mutant], edited: bool = True) -> Iterator[str]:
        """The path of a module in which the files that `rules` touch are rebuilt."""
        files = sorted({edit.file for rule in rules for edit in rule.edits})
        if not all(file.endswith(".c") for file in files):
            files.clear()
        with tempfile.TemporaryDirectory() as folder:
            with self.pristine() as tree:
                for rule in rules if edited else []:
                    for source, text in rule.apply(tree).items():
                        if not Path(f"{source}.original").exists():
                            source.rename(f"{source}.original")
                        source.write_text(text)
                module = shutil.copy(build(self.kernel, self.name, *files), folder)
            yield str(module)


def drivers_for(kernel: str, rules: Sequence[Mutant]) -> dict[str, Driver]:
    """Names every stale rule at once, and not an hour into a campaign."""
    drivers = {name: Driver(kernel, name) for name in sorted({rule.driver for rule in rules})}
    errors = []
    for rule in rules:
        with drivers[rule.driver].pristine() as tree:
            try:
                rule.apply(tree)
            except RuleError as error:
                errors.append(str(error))
    if errors:
        raise RuleError("\n".join(errors))
    return drivers
