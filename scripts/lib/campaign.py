"""Many runs of the suite, each in a guest of its own, and what failed in them."""

import argparse
import fnmatch
import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeVar

ROOT = Path(__file__).resolve().parents[2]
GCT = ROOT / "build/gct"
GCT_VM = ROOT / "build/gct-vm"

# A planted bug can make every test wait out its patience.
IMPATIENT = ["--per-test-timeout", "45", "--kill-after", "5"]
IMPATIENT_GUEST = ["--timeout", "240", "--fast-load"]

FAILED = re.compile(rb"^Subtest \S+: (?:FAIL|CRASH|TIMEOUT)", re.MULTILINE)
# A file that marks a run which we ended ourselves.
CUT_SHORT = "cut-short"
POLL_SECONDS = 0.5

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    test: str
    message: str


@dataclass(frozen=True)
class Run:
    status: int
    seconds: float
    failures: list[Failure]


def refuse(message: str) -> NoReturn:
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr)
    sys.exit(2)


def options(description: str | None, folder: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-o", "--output", type=Path, default=Path("results") / folder,
                        metavar="DIR", help="where the results go; default: %(default)s")
    parser.add_argument("-j", "--jobs", type=int, choices=range(1, 65), default=2, metavar="N",
                        help="guests at a time; default: %(default)s")
    parser.add_argument("--prepared", action="store_true", help="do not run scripts/prepare")
    return parser


def hunt_options(description: str | None, folder: str) -> argparse.ArgumentParser:
    parser = options(description, folder)
    parser.add_argument("names", nargs="*", metavar="NAME", help="names or globs; default: all")
    parser.add_argument("-t", "--include-tests", default=".", metavar="REGEX",
                        help="run these tests only")
    parser.add_argument("--linger", type=float, metavar="SECONDS",
                        help="end each run so long after its first catch; default: run it all")
    return parser


def prepare(arguments: argparse.Namespace) -> None:
    if not arguments.prepared and subprocess.call([ROOT / "scripts/prepare"], stdout=sys.stderr):
        refuse("scripts/prepare failed")


def listing(option: str) -> list[list[str]]:
    """The words of each line of one of gct-vm's lists."""
    text = subprocess.check_output([GCT_VM, option], text=True)
    return [line.split() for line in text.splitlines()]


def select(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    names = list(names)
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            refuse(f"nothing is called '{pattern}'; there are {', '.join(names)}")
    return [name for name in names if any(fnmatch.fnmatch(name, p) for p in patterns or ["*"])]


def in_parallel(jobs: int, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(work, items))


def first_message(test: dict[str, Any]) -> str:
    """What the author of the failed check wrote, or else the result."""
    found = re.search(r"CRITICAL: Failed assertion: .*\n.*?CRITICAL: (.*)", test.get("err", ""))
    return found.group(1) if found else str(test["result"])


def surprises(results: dict[str, Any], cut_short: bool) -> list[Failure]:
    """The tests that ran and failed, less those that fail on a healthy GPU too."""
    harmless = ["pass", "skip", "notrun"] + ["incomplete"] * cut_short
    return [Failure(key.removeprefix("igt@"), first_message(results["tests"][key]))
            for key in results["gct"]["unexpected"]
            if results["tests"][key]["result"] not in harmless]


def failures_in(folder: Path) -> list[Failure]:
    if not (folder / "results.json").exists():
        return []
    return surprises(json.loads((folder / "results.json").read_text()),
                     (folder / CUT_SHORT).exists())


def wait_for_catch(run: "subprocess.Popen[bytes]", folder: Path) -> None:
    """Returns once a test of the live run has failed unexpectedly, or the run has ended."""
    judged = 0
    while run.poll() is None:
        time.sleep(POLL_SECONDS)
        failed = sum(len(FAILED.findall(log.read_bytes())) for log in folder.glob("*/out.txt"))
        if failed > judged:
            judged = failed
            so_far = subprocess.run([GCT, "results", "--format", "json", folder],
                                    capture_output=True).stdout
            if so_far and surprises(json.loads(so_far), True):
                return


def run_suite(folder: Path, guest: Sequence[str], runner: Sequence[str] = (),
              linger: float | None = None) -> Run:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    start = time.monotonic()
    with open(folder / "log.txt", "wb") as log:
        run = subprocess.Popen([ROOT / "scripts/run-guest", folder, *guest, "--", *runner],
                               stdout=log, stderr=log)
        if linger is not None:
            wait_for_catch(run, folder)
        try:
            run.wait(linger)
        except subprocess.TimeoutExpired:
            (folder / CUT_SHORT).touch()
            run.kill()
        run.wait()
        if not (folder / "results.json").exists():
            # The guest died. Its journal tells in which test.
            subprocess.call([GCT, "results", folder], stdout=log, stderr=log)
    return Run(run.returncode, time.monotonic() - start, failures_in(folder))


def table_row(cells: Iterable[str]) -> str:
    escaped = (re.sub(r"([\\|<>*_`\[\]&])", r"\\\1", cell) for cell in cells)
    return "| " + " | ".join(escaped) + " |"


class Hunt:
    """Runs the suite against planted bugs, and prints a Markdown table of who caught them."""

    def __init__(self, arguments: argparse.Namespace, *headings: str) -> None:
        self.arguments = arguments
        self.survivors: list[str] = []
        self.unexplained = False
        self.tried = 0
        print(table_row([*headings, "GPU", "Caught by", "Message"]))
        print("|---" * (len(headings) + 3) + "|", flush=True)

    def attempt(self, cells: Sequence[str], gpu: str, guest: Sequence[str],
                excuse: str = "") -> None:
        name = cells[0]
        failures = run_suite(self.arguments.output / name, ["--gpu", gpu, *IMPATIENT_GUEST, *guest],
                             [*IMPATIENT, "-t", self.arguments.include_tests],
                             self.arguments.linger).failures
        tests = list(dict.fromkeys("@".join(f.test.split("@")[:2]) for f in failures))
        self.tried += 1
        if not tests:
            self.survivors.append(name)
            self.unexplained |= not excuse
        catchers = tests[0] + f" and {len(tests) - 1} more" * (len(tests) > 1) if tests else "none"
        message = failures[0].message if failures else excuse
        print(table_row([*cells, gpu, catchers, message]), flush=True)

    def finish(self) -> NoReturn:
        print(f"\n{self.tried - len(self.survivors)} of {self.tried} caught.")
        if self.survivors:
            print("Survived:", ", ".join(self.survivors))
        sys.exit(self.unexplained)
