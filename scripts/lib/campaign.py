"""Many runs of the suite, each in a guest of its own, and what failed in them."""

import argparse
import fnmatch
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NoReturn, TypeVar

ROOT = Path(__file__).resolve().parents[2]
GCT = ROOT / "build/gct"
GCT_VM = ROOT / "build/gct-vm"

# A planted bug can make every test wait out its patience.
TEST_SECONDS = 45
GUEST_SECONDS = 240
DEBUG_PATIENCE = 8
GUEST_TIMED_OUT = 124
DRIVER_DIED = re.compile(r"^gct-vm: (.*(?:kernel|panic|bind|bound|load).*)", re.MULTILINE)

FAILED = re.compile(rb"^Subtest \S+: (?:FAIL|CRASH|TIMEOUT)|^timeout:", re.MULTILINE)
# In the log of a run that we ended ourselves.
CUT_SHORT = b"# The campaign ended this run early\n"
POLL_SECONDS = 0.5
NOT_THE_DRIVERS = re.compile("|".join([
    # About the virtual machine itself; see docs/gct-vm.md.
    "hrtimer: interrupt took",
    "PCI: Fatal: No config space access function found",
    "Kernel compiled without mitigations",
    # About the parts of Bonaire that are not emulated; see docs/amd.md.
    r"disabled ip block: [5-8] <",
    "can't access extended configuration space",
]))
# By this line a later campaign knows that it may replace the file.
LOG_HEADING = b"# The output of scripts/run-guest\n"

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
    began: bool = True


@dataclass(frozen=True)
class Machine:
    gpu: str
    driver: str
    kernels: tuple[str, ...]
    default: bool
    usual: bool  # Linux picks this driver.

    @property
    def name(self) -> str:
        return self.gpu if self.usual else f"{self.gpu}-{self.driver}"

    @property
    def options(self) -> list[str]:
        return ["--gpu", self.gpu, "--driver", self.driver]


def machines(kernel: str = "") -> list[Machine]:
    """The rows of the table of machines that take a kernel. All take one that is no series."""
    lines = (ROOT / "scripts/machines.txt").read_text().splitlines()
    rows: list[Machine] = []
    for gpu, driver, kernels, *default in (line.split() for line in lines if line[:1].isalpha()):
        rows.append(Machine(gpu, driver, tuple(kernels.split(",")), bool(default),
                            usual=all(row.gpu != gpu for row in rows)))
    return [row for row in rows if kernel in row.kernels] or rows


def choose_machines(kernel: str, patterns: Sequence[str]) -> list[Machine]:
    rows = {row.name: row for row in machines(kernel)}
    return [rows[name] for name in select(rows, patterns)]


def default_kernel() -> str:
    return subprocess.check_output(["bash", "-c", '. "$0" && default_kernel',
                                    ROOT / "scripts/lib/system.sh"], text=True).strip()


def kernel_choice(text: str) -> str:
    if text == "host" or any(text in machine.kernels for machine in machines()):
        return text
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not 7, 6.12, 6.1, host or a folder")
    return str(Path(text).resolve())


def is_debug_kernel(kernel: str) -> bool:
    config = Path(kernel) / ".config"
    return config.is_file() and "CONFIG_KASAN=y" in config.read_text().split()


def patience(kernel: str) -> int:
    """What timeouts are multiplied by."""
    return DEBUG_PATIENCE if is_debug_kernel(kernel) else 1


def refuse(message: str) -> NoReturn:
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr)
    sys.exit(2)


def options(description: str | None, folder: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-o", "--output", type=Path, default=Path("results") / folder,
                        metavar="DIR", help="where the results go; default: %(default)s")
    parser.add_argument("-j", "--jobs", type=int, choices=range(1, 65), default=2, metavar="N",
                        help="guests at a time; default: %(default)s")
    parser.add_argument("--kernel", type=kernel_choice, default=default_kernel(),
                        help="7, 6.12, 6.1, host or a folder")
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
    if not arguments.prepared and subprocess.call([ROOT / "scripts/prepare", arguments.kernel],
                                                  stdout=sys.stderr):
        refuse("scripts/prepare failed")


def listing(option: str) -> list[list[str]]:
    """The words of each line of one of gct-vm's lists."""
    text = subprocess.check_output([GCT_VM, option], text=True)
    return [line.split() for line in text.splitlines()]


def list_tests(binaries: Iterable[str], *options: str) -> str:
    """A test list, in the order of `binaries`."""
    return "".join(subprocess.check_output([GCT, "run", "-L", "-t", f"^igt@{binary}@", *options],
                                           text=True) for binary in binaries)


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
                     CUT_SHORT in (folder / "log.txt").read_bytes())


def boot_warnings(folder: Path) -> list[str]:
    """What the driver warned of before the first test."""
    lines = (folder / "boot-warnings.txt").read_text().splitlines()
    return [line for line in lines if not NOT_THE_DRIVERS.search(line)]


def has_begun(folder: Path, since_ns: int) -> bool:
    """Until then, what the folder holds is an earlier run's."""
    plan = folder / "metadata.txt"
    return plan.exists() and plan.stat().st_mtime_ns > since_ns


def make_way(folder: Path) -> None:
    """Renames an earlier run that was not green, as scripts/run does."""
    script = '. "$0/build.sh" && . "$0/earlier-run.sh" && make_way "$1" emulated'
    if subprocess.call(["bash", "-c", script, ROOT / "scripts/lib", folder.resolve()]):
        refuse(f"cannot use {folder}")


def open_log(folder: Path) -> BinaryIO:
    path = folder / "log.txt"
    folder.mkdir(parents=True, exist_ok=True)
    if path.exists() and not path.read_bytes().startswith(LOG_HEADING):
        refuse(f"{path} is not a campaign's log; remove it, or choose another folder with -o")
    log = open(path, "wb", buffering=0)
    log.write(LOG_HEADING)
    return log


def wait_for_catch(run: "subprocess.Popen[bytes]", folder: Path, since_ns: int) -> None:
    """Returns once a test of the live run has failed unexpectedly, or the run has ended."""
    judged = 0
    while run.poll() is None:
        time.sleep(POLL_SECONDS)
        if not has_begun(folder, since_ns):
            continue
        failed = sum(len(FAILED.findall(log.read_bytes()))
                     for name in ("out.txt", "journal.txt") for log in folder.glob(f"*/{name}"))
        if failed > judged:
            judged = failed
            so_far = subprocess.run([GCT, "results", "--format", "json", folder],
                                    capture_output=True).stdout
            if so_far and surprises(json.loads(so_far), True):
                return


def run_suite(folder: Path, guest: Sequence[str], runner: Sequence[str] = (),
              linger: float | None = None) -> Run:
    start = time.monotonic()
    with open_log(folder) as log:
        since_ns = (folder / "log.txt").stat().st_mtime_ns
        run = subprocess.Popen([ROOT / "scripts/run-guest", folder, *guest, "--", *runner],
                               stdout=log, stderr=log)
        if linger is not None:
            wait_for_catch(run, folder, since_ns)
        try:
            run.wait(linger)
        except subprocess.TimeoutExpired:
            log.write(CUT_SHORT)
            run.terminate()
        run.wait()
        if not has_begun(folder, since_ns):
            return Run(run.returncode or 1, time.monotonic() - start, [], began=False)
        if not (folder / "results.json").exists():
            # The guest died. Its journal tells in which test.
            subprocess.call([GCT, "results", folder], stdout=log, stderr=log)
    return Run(run.returncode, time.monotonic() - start, failures_in(folder))


def run_with_bug(arguments: argparse.Namespace, folder: Path, machine: Machine,
                 guest: Sequence[str], runner: Sequence[str] = ()) -> list[Failure]:
    slowness = patience(arguments.kernel)
    run = run_suite(folder,
                    [*machine.options, "--kernel", arguments.kernel, "--fast-load",
                     "--timeout", str(GUEST_SECONDS * slowness), *guest],
                    ["--per-test-timeout", str(TEST_SECONDS * slowness), "--kill-after", "5",
                     "-t", arguments.include_tests, *runner], arguments.linger)
    if not run.began:
        death = DRIVER_DIED.search((folder / "log.txt").read_text(errors="replace"))
        if death and "--module" in guest:
            return [Failure("the boot", death[1])]
        refuse(f"no test began with {folder.name}; see {folder / 'log.txt'}")
    if run.status != GUEST_TIMED_OUT or run.seconds < GUEST_SECONDS * slowness:
        return run.failures
    # The test in progress did nothing wrong: the host was slow.
    with open(folder / "log.txt", "ab") as log:
        log.write(CUT_SHORT)
    print(f"{folder.name}: cut off after {run.seconds:.0f} s", file=sys.stderr)
    return failures_in(folder)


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

    def attempt(self, cells: Sequence[str], machine: Machine, guest: Sequence[str],
                excuse: str = "", runner: Sequence[str] = ()) -> None:
        name = cells[0]
        failures = run_with_bug(self.arguments, self.arguments.output / name, machine, guest,
                                runner)
        tests = list(dict.fromkeys("@".join(f.test.split("@")[:2]) for f in failures))
        self.tried += 1
        if not tests:
            self.survivors.append(name)
            self.unexplained |= not excuse
        catchers = tests[0] + f" and {len(tests) - 1} more" * (len(tests) > 1) if tests else "none"
        message = failures[0].message if failures else excuse
        print(table_row([*cells, machine.name, catchers, message]), flush=True)

    def finish(self) -> int:
        """Returns the exit status."""
        print(f"\n{self.tried - len(self.survivors)} of {self.tried} caught.")
        if self.survivors:
            print("Survived:", ", ".join(self.survivors))
        return int(self.unexplained)
