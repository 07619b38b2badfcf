"""The ways to a failure's cause that docs/debugging.md shows."""

import os
import re
import signal
import subprocess
import termios

import pexpect
import pytest

PATIENCE = 200


def test_a_failure_tells_what_matters_first_and_its_rerun_fails_alike(guest, build, tmp_path):
    done = guest("tgl", [build / "gct", "run", "-t", "known-work@draw-counts$", "out"],
                 options=["--fault", "pixel-count-off-by-one", "--kernel", "6.12", "--cpus", "2"],
                 cwd=tmp_path)
    values, log, rerun = re.search(r"\((got \d+, want \d+)\)\n +log: (.*)\n +rerun: (.*)",
                                   done.stdout).groups()
    start = "".join((tmp_path / log).read_text().splitlines(keepends=True)[:10])
    got = values.split()[1].rstrip(",")
    assert values in start and "Platform: Tiger Lake" in start and "To repeat: " in start
    assert re.search(rf"counted: .*A26 \+{got}\b", start)
    recording = re.search(r"gct decode --raw (.*)", start)[1]
    assert f"  +{got}\n" in subprocess.check_output([build / "gct", "decode", "--raw", recording],
                                                    text=True)
    again = subprocess.run(rerun, shell=True, cwd=tmp_path, stdin=subprocess.DEVNULL, text=True,
                           capture_output=True, timeout=PATIENCE)
    assert again.returncode == 98 and values in again.stderr and "Linux 6.12" in again.stderr
    assert " --cpus 2 " in rerun


@pytest.mark.skipif(os.environ.get("GCT_LONG") != "1", reason="a guest is slow to start ftrace")
def test_the_manuals_commands_for_ftrace_and_drm_debug(guest, root, build, tmp_path):
    page = (root / "docs/debugging.md").read_text()
    sections = page[page.index("## ftrace"):page.index("## gdb on the kernel")]
    commands = "\n".join(re.findall(r"^    ([a-z].*)", sections, re.M))
    (tmp_path / "build").symlink_to(build)
    done = guest("hsw", commands.replace("less ", "head "), cwd=tmp_path, traceable=True)
    assert done.stdout.count("SUCCESS (") == 2, done.stdout + done.stderr
    assert "i915_perf_open_ioctl [i915]() {" in done.stdout
    assert "OA timer exponent too high" in done.stdout


def is_cooked(terminal):
    return bool(termios.tcgetattr(terminal.child_fd)[3] & termios.ISIG)


def test_the_shell_has_a_terminal(build, fetch_kernel, tmp_path):
    fetch_kernel("7")
    script = f"SHELL=sh PS1='ready> ' {build}/gct-vm --gpu none --cpus 3 --shell; echo status=$?"
    with pexpect.spawn("sh", ["-c", f"{script}; read line"], cwd=tmp_path, timeout=PATIENCE,
                       dimensions=(31, 97), encoding="utf-8") as terminal:
        terminal.expect("ready> ")
        terminal.sendline("echo $(tty) $(stty size) $(nproc); sh -c 'echo $((6*7)); sleep 999'")
        terminal.expect(r"/dev/pts/0 31 97 3\s+42")
        assert not is_cooked(terminal)
        terminal.setwinsize(40, 120)
        terminal.sendintr()
        terminal.expect("ready> ")
        terminal.sendline("echo $?; until stty size | grep 40; do sleep 0.1; done; exit 5")
        terminal.expect(r"130\s+40 120\s+status=5")
        assert is_cooked(terminal)


def test_the_escape_key_ends_a_guest_that_hears_nothing(build, fetch_kernel, tmp_path):
    fetch_kernel("7")
    words = ["--gpu", "none", "--tty", "sh", "-c", "trap '' INT; echo deaf; sleep 999"]
    with pexpect.spawn(str(build / "gct-vm"), words, cwd=tmp_path, timeout=PATIENCE) as terminal:
        terminal.expect("deaf")
        terminal.send("\x03\x1d\x1d\x1d")
        terminal.expect(pexpect.EOF)
        assert is_cooked(terminal)
    assert terminal.signalstatus == signal.SIGINT


def test_gdb_stops_in_the_driver_and_the_gpus_clock_with_it(build, fetch_kernel, tmp_path):
    fetch_kernel("7")
    folder = tmp_path / "a b,c"
    folder.mkdir()
    test = ["sh", "-c", f"'{build}/gct' record -o a.record -t 200ms 2>record.log"]
    with subprocess.Popen(["env", f"TMPDIR={folder}", build / "gct-vm", "--gpu", "hsw", "--gdb",
                           "--timeout", str(PATIENCE), "--", *test], cwd=tmp_path, text=True,
                          stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as vm:
        invitation = re.search("run: (gdb .*)", vm.stderr.readline())[1]
        gdb = subprocess.run(f"{invitation} -nx -batch -ex 'tbreak i915_perf_read' -ex continue "
                             "-ex 'shell sleep 3' -ex detach", shell=True, text=True,
                             stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
        assert re.search(r"breakpoint 1, \w+ in i915_perf_read ", gdb.stdout), gdb.stderr
        assert (vm.stderr.read(), vm.wait()) == ("", 0)
    assert not list(folder.iterdir())
    totals = subprocess.check_output([build / "gct", "decode", tmp_path / "a.record"], text=True)
    assert 0.1e9 < int(re.search(r"GpuTime +(\d+) ns", totals)[1]) < 3e9
