"""Which lines and branches of the drivers' files ran, from gcov's counts."""

import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from lib.subjects import SUBJECTS


@dataclass
class Coverage:
    lines: dict[int, bool] = field(default_factory=dict)
    branches: dict[tuple[int, int], bool] = field(default_factory=dict)
    functions: dict[int, str] = field(default_factory=dict)

    def add(self, other: "Coverage") -> None:
        self.lines |= {line: ran or self.lines.get(line, False)
                       for line, ran in other.lines.items()}
        self.branches |= {branch: taken or self.branches.get(branch, False)
                          for branch, taken in other.branches.items()}
        self.functions |= other.functions


def parse(report: str, name: str) -> Coverage:
    """What gcov's JSON says of the file `name`, and not of its headers."""
    coverage = Coverage()
    for file in json.loads(report)["files"]:
        for line in file["lines"] if Path(file["file"]).name == name else []:
            number = line["line_number"]
            branches = {(number, index): branch["count"] > 0
                        for index, branch in enumerate(line["branches"])}
            coverage.add(Coverage({number: line["count"] > 0}, branches,
                                  {number: line.get("function_name", "")}))
    return coverage


def read(kernel: Path, folder: Path, name: str) -> Coverage:
    """From the counts that a guest left in `folder`, and the notes in the kernel's build tree."""
    counts = (folder / name).with_suffix(".gcda")
    notes = (kernel / "drivers/gpu/drm" / SUBJECTS[name].driver / name).with_suffix(".gcno")
    if not counts.exists():
        return Coverage()
    with tempfile.TemporaryDirectory() as work:
        for file in (counts, notes):
            (Path(work) / file.name).symlink_to(file.resolve())
        report = subprocess.check_output(["gcov", "--json-format", "--stdout",
                                          "--branch-probabilities", counts.name],
                                         cwd=work, text=True)
    return parse(report, name)
