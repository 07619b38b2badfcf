"""gct-vm's promises, in as few boots as will show them."""

import lzma
import os
import pwd
import random
import re
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

KERNEL_REPORT, COMPLAINT, PANIC, HANG, ERROR = 121, 122, 123, 124, 125
SIGNATURE_MARK = b"~Module signature appended~\n"
# The page allocator WARNs, once, of an order that it cannot serve. The writer never returns.
CAUSE_A_WARNING = """
    /sbin/modprobe test_firmware
    device=/sys/devices/virtual/misc/test_firmware
    echo 1 >$device/config_into_buf
    echo 1 >$device/config_num_requests
    echo 99999999 >$device/config_buf_size
    echo 1 >$device/trigger_batched_requests &
    until grep -qx 1 /sys/kernel/warn_count; do sleep 0.1; done
"""
LOG_AN_OOPS = "echo '<4>Oops: Oops: 0002 [#1] SMP NOPTI' >/dev/kmsg"


def facts(text):
    return dict(re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE))


def run_toy(programs, options, script, **keywords):
    return subprocess.run(
        [programs / "toy-vm", "--gpu", "toy", "--timeout", "240", *options, "sh", "-c", script],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False, **keywords)


def test_the_command_runs_as_it_would_on_the_host(guest, tmp_path):
    folder = tmp_path / "a folder, with = signs"
    folder.mkdir()
    (folder / "old").write_text("first\n")
    outside = tmp_path / "outside"
    outside.write_text("host\n")
    data = random.Random(1).randbytes(1 << 20)
    script = r"""
        set -e
        tee copy
        printf 'a\0\r\n\377' >&2
        exec >facts
        printf 'arguments=%s|%s|%s\n' "$@"
        echo "folder=$(pwd -P)"; echo "user=$(id -u)"; echo "mask=$(umask)"
        echo "variables=$ODD $GCT_EMULATED $GCT_SEED"
        echo second >>old; mkdir made; mv old made/new; ln -s made/new link
        echo guest >>../outside
        echo "outside=$(echo $(cat ../outside))"
        echo host >../outside
        mkdir -p ../empty ../__pycache__; touch ../__pycache__/x.pyc /run/x
        echo scratch >../scratch; rm ../scratch
        echo '<6>DEBUG: a BUG: no' >/dev/kmsg
        echo "complaints=$(cat /run/gct-vm/complaints)"
        echo "warnings=$(dmesg -l emerg,alert,crit,err,warn | grep -v 'hrtimer: interrupt took')"
        echo "taint=$(cat /proc/sys/kernel/tainted)"
        echo "pat=$(dmesg | grep -o 'PAT: Configuration.*')"
        test -d /sys/kernel/debug/tracing
        sleep 1000 &
        exit 42
    """
    result = guest("none", ["sh", "-c", script, "sh", "", "--seed 'x'", "é"], cwd=folder,
                   options=["--seed", "77"], input=data, text=False, umask=0o027,
                   env={**os.environ, "ODD": "a=b c"})

    assert result.stderr == b"a\0\r\n\377"
    assert result.returncode == 42
    assert result.stdout == data
    assert (folder / "copy").read_bytes() == data
    seen = facts((folder / "facts").read_text())
    assert " WC " in seen.pop("pat")
    assert seen == {
        "arguments": "|--seed 'x'|é", "folder": str(folder), "user": "0", "mask": "0027",
        "variables": "a=b c none 77", "outside": "host guest", "warnings": "", "taint": "0",
        "complaints": "",
    }
    assert (folder / "link").read_text() == "first\nsecond\n"
    assert outside.read_text() == "host\n"
    assert sorted(tmp_path.iterdir()) == [folder, outside]


def test_output_that_would_be_lost_is_saved_and_is_no_success(guest, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    for name in "changed", "removed":
        (tmp_path / name).write_text("host\n")
    result = guest("none", """
        cd ..; mkdir out; seq 30000 >out/numbers; ln -s numbers out/link; truncate -s 1G out/hole
        echo ours >changed; rm removed
        echo quick >/dev/shm/recording; mkdir -p /run/user/1000; echo mine >/run/user/1000/log
        """, cwd=folder)

    assert result.returncode == ERROR
    for name in "out/numbers", "out/link", "out/hole", "changed", "removed":
        assert f"    {tmp_path / name}\n" in result.stderr
    (rescue,) = folder.iterdir()
    assert f"saved in {rescue}\n" in result.stderr
    saved = rescue / tmp_path.relative_to("/")
    assert (saved / "out/link").read_text().split() == [str(n + 1) for n in range(30000)]
    assert (saved / "changed").read_text() == "ours\n"
    assert (rescue / "dev/shm/recording").read_text() == "quick\n"
    assert (rescue / "run/user/1000/log").read_text() == "mine\n"
    hole = (saved / "out/hole").stat()
    assert hole.st_size == 1 << 30 and hole.st_blocks < 1000
    assert {path.name for path in tmp_path.iterdir()} == {"work", "changed", "removed"}
    assert (tmp_path / "changed").read_text() == "host\n"


def test_a_warning_counts_until_the_command_judges_the_log(guest):
    result = guest("none", CAUSE_A_WARNING + f"""
        until grep WARNING /run/gct-vm/complaints; do sleep 0.1; done
        : >/run/gct-vm/log-is-judged; {LOG_AN_OOPS}
        exit 3""")

    assert result.returncode == KERNEL_REPORT
    assert re.fullmatch(r"kernel: WARNING: .*page_alloc.*\n", result.stdout)
    assert "Call Trace:" in result.stderr and "Oops" not in result.stderr
    assert result.stderr.endswith("; the command's status was 3\n")


def test_a_report_counts_as_the_command_ends(guest):
    result = guest("none", "echo '<2>kernel BUG at a.c:1!' >/dev/kmsg")

    assert result.returncode == KERNEL_REPORT
    assert "] kernel BUG at a.c:1!\n" in result.stderr


def test_a_command_that_hangs_after_an_oops_is_ended(guest):
    result = guest("none", f"{LOG_AN_OOPS}; sleep 100; echo survived", timeout=0)

    assert (result.returncode, result.stdout) == (KERNEL_REPORT, "")
    assert result.stderr.endswith("; the command did not end\n")


def keep_few_modules(_, names):
    wanted = r"(virtio.*|9p.*|netfs|fscache|overlay|loop|brd)\.ko"
    return [name for name in names if ".ko" in name and not re.match(wanted, name)]


@pytest.fixture
def ordinary_user(build, fetch_kernel):
    """A folder with copies of the programs and a cache, and how to run as its owner."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        for program in "toy-vm", "toy-user":
            shutil.copy(build / "tests/unit/vm" / program, home)
        for folder in "cache", "work", "tmp":
            (home / folder).mkdir()
        shutil.copytree(fetch_kernel("7"), home / "cache/linux-7", symlinks=True,
                        ignore=keep_few_modules)
        identity = {}
        if os.getuid() == 0:
            user = pwd.getpwnam("nobody")
            identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for folder in home, home / "cache", home / "work", home / "tmp":
                os.chown(folder, user.pw_uid, user.pw_gid)
        environment = {"PATH": "/usr/sbin:/usr/bin", "GCT_CACHE": str(home / "cache"),
                       "TMPDIR": str(home / "tmp"), "GCT_SEED": "9"}
        yield home, {"cwd": home / "work", "env": environment, **identity}


def test_an_ordinary_user_drives_a_model(ordinary_user):
    home, as_user = ordinary_user
    script = """
        set -e
        echo "before=$(cat /run/gct-vm/complaints)"
        ../toy-user misbehave
        echo "after=$(cat /run/gct-vm/complaints)"
        until dmesg | grep -q 'No irq handler'; do :; done
        echo "firmware=$(cat /lib/firmware/toy/code.bin)"
        echo "bridge=$(cat /sys/bus/pci/devices/0000:00:1f.0/class)"
        echo "loaded=$(grep -c ^brd /proc/modules)"
        echo "revision=$(cat /sys/bus/pci/devices/0000:00:02.0/revision)"
        modprobe brd
        cd /sys/module/brd/parameters
        echo "options=$(cat rd_nr) $(cat max_part)"
        echo "taint=$(cat ../taint) $(ls -A ../sections | grep -c __mcount_loc)"
    """
    options = ["--fault", "second", "--no-driver", "--trace", "trace",
               "--console", "console", "--driver-option", "max_part=4", "--fast-load",
               "--driver", "brd", "--variant", "red"]
    (home / "work/console").write_text("# The console of a gct-vm guest\nAn earlier log\n")
    (home / "work/console").chmod(0o666)
    result = run_toy(home, options, script, **as_user)

    assert result.stderr.splitlines() == [
        "gct-vm: complaint: store outside RAM",
        "gct-vm: the GPU model made 1 complaint; the command's status was 0",
    ]
    assert result.returncode == COMPLAINT
    seen = facts(result.stdout)
    assert int(seen.pop("inner")) <= int(seen.pop("device")) <= int(seen.pop("outer"))
    del seen["ns_per_read"]
    assert seen == {"seed": "9", "faults": "1", "stored": "1122334455667788", "loaded": "0",
                    "firmware": "toy code", "bridge": "0x060100", "options": "2 4",
                    "taint": "E 0", "window": "200", "window_calls": "100", "large": "70f0 e4d",
                    "revision": "0x04", "before": "", "after": "store outside RAM"}
    assert " write bar2 0x000000 0x1122334455667788\n" in (home / "work/trace").read_text()
    console = (home / "work/console").read_text()
    assert "] Linux version" in console and "complaint: store outside RAM" in console
    assert "An earlier log" not in console
    assert not list((home / "tmp").iterdir())


def lay_out_as_build_tree(package, tree, names):
    """Arranges a packaged kernel's files as `make` leaves them."""
    (tree / "arch/x86/boot").mkdir(parents=True)
    shutil.copy(next(package.glob("boot/vmlinuz-*")), tree / "arch/x86/boot/bzImage")
    modules = next(package.glob("lib/modules/*"))
    for name in "modules.builtin", "modules.builtin.modinfo":
        (tree / name).write_bytes((modules / name).read_bytes().replace(b"kernel/", b""))
    paths = set()
    # The package has no index until gct-vm has booted it.
    indexes = subprocess.check_output(["/sbin/depmod", "--dry-run", "-b", package, modules.name],
                                      text=True)
    for line in indexes.splitlines():
        if line.startswith("kernel/") and Path(line.split(":")[0]).name.split(".")[0] in names:
            paths.update(line.replace(":", "").split())
    with open(tree / "modules.order", "w") as order:
        for path in sorted(paths):
            built = Path(path).relative_to("kernel")
            (tree / built).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(modules / path, tree / built)
            print(built.with_suffix(".o"), file=order)


def test_a_build_tree_of_linux_6_1_with_a_rebuilt_driver(build, fetch_kernel, tmp_path):
    tree = tmp_path / "linux"
    lay_out_as_build_tree(fetch_kernel("6.1"), tree, [
        "virtio_mmio", "virtio_console", "9p", "9pnet_virtio", "overlay", "loop", "vgem"])
    before = sorted(tree.rglob("*"))
    # Without its signature, the module taints the kernel, which shows which build was loaded.
    unsigned = (tree / "drivers/block/loop.ko").read_bytes().removesuffix(SIGNATURE_MARK)
    (tmp_path / "rebuilt.ko.xz").write_bytes(lzma.compress(unsigned))
    (tmp_path / "cache").mkdir()
    script = f"""
        set -e
        PATH=/usr/sbin:$PATH
        echo "release=$(uname -r)"
        echo "pat=$(dmesg | grep -o 'PAT: Configuration.*')"
        echo "first=$(cat /sys/module/loop/taint /sys/module/loop/parameters/max_loop | xargs)"
        modprobe -r loop; modprobe -a vgem loop
        echo "again=$(cat /sys/module/loop/taint /sys/module/loop/parameters/max_loop | xargs)"
        test -c /dev/dri/card0
        {build}/tests/unit/vm/toy-user misbehave
        echo "complaints=$(cat /run/gct-vm/complaints)"
        {LOG_AN_OOPS}
        echo lost >../lost
        exit 3
    """
    options = ["--kernel", "linux", "--module", "rebuilt.ko.xz", "--allow-complaints",
               "--allow-kernel-warnings", "--allow-lost-files"]
    result = run_toy(build / "tests/unit/vm", options, script, cwd=tmp_path,
                     env={**os.environ, "GCT_CACHE": str(tmp_path / "cache")})

    assert (result.returncode, result.stderr) == (3, "gct-vm: complaint: store outside RAM\n")
    seen = facts(result.stdout)
    assert seen["release"].startswith("6.1.")
    assert " WC " in seen["pat"]
    assert seen["first"] == seen["again"] == "E 1"
    assert seen["window"] == "200" and seen["window_calls"] == "0"
    assert seen["large"] == "70f0 e4d"
    assert seen["complaints"] == "store outside RAM"
    assert sorted(tree.rglob("*")) == before


def test_the_hosts_kernel_is_the_running_or_else_the_newest(guest, build):
    # The guest plays the host. An empty image is refused by name, which shows the choice.
    result = guest("none", f"""
        choose() {{ {build}/gct-vm --gpu none --kernel "$1" true 2>&1; }}
        mkdir -p /boot; mount -t tmpfs none /boot; mount -t tmpfs none /lib/modules
        choose host
        cd /lib/modules; mkdir 9.2 9.10; touch 9.2/vmlinuz 9.10/vmlinuz /boot/vmlinuz-linux; cd /tmp
        choose /
        touch "/boot/vmlinuz-$(uname -r)"
        choose host
        uname -r""", env={**os.environ, "TMPDIR": "/run"})

    none, newest, running, release = result.stdout.splitlines()
    assert "this host has no kernel" in none
    assert newest.endswith("/lib/modules/9.10/vmlinuz is not an x86 kernel image")
    assert running.endswith(f" /boot/vmlinuz-{release} is not an x86 kernel image")


def test_a_panic_ends_with_the_whole_log(guest):
    result = guest("none", "echo '<6>last words' >/dev/kmsg; echo c >/proc/sysrq-trigger")

    assert (result.returncode, result.stdout) == (PANIC, "")
    assert "] last words\n" in result.stderr
    assert result.stderr.endswith("gct-vm: the guest panicked: sysrq triggered crash\n")


def test_a_timeout_ends_with_the_log(guest):
    # Long enough for an idle host to boot; a busy one is stopped sooner, to the same effect.
    result = guest("none", ["sleep", "1000"], timeout=8, options=["--kernel-option", "loglevel=7"])

    assert result.returncode == HANG
    assert "] Linux version" in result.stderr
    assert result.stderr.endswith("gct-vm: the guest timed out after 8 s\n")


def test_a_missing_command_has_the_shells_status(guest):
    result = guest("none", ["no-such-program"])

    assert result.returncode == 127
    assert result.stderr == "gct-vm: cannot run no-such-program: No such file or directory\n"


def test_streams_are_live_and_qemu_dies_with_gct_vm(build, fetch_kernel, tmp_path):
    fetch_kernel("7")
    command = [build / "gct-vm", "--gpu", "none", "--timeout", "240", "cat"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0, env={**os.environ, "TMPDIR": str(tmp_path)}) as vm:
        try:
            vm.stdin.write(b"echo\n")
            assert vm.stdout.readline() == b"echo\n"
            child = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(vm.pid)])
            qemu = os.pidfd_open(int(child))
            assert not select.select([qemu], [], [], 0)[0]
        finally:
            vm.kill()
    assert select.select([qemu], [], [], 60)[0]
    os.close(qemu)
    deadline = time.monotonic() + 60
    while list(tmp_path.iterdir()):
        assert time.monotonic() < deadline, "the temporary folder stays"
        time.sleep(0.05)


def test_the_real_driver_reloads_behind_another_card(guest):
    script = """
        set -e
        PATH=/usr/sbin:$PATH
        cards() { ls /sys/bus/pci/devices/0000:00:02.0/drm | grep -x 'card[0-9]*'; }
        echo "first=$(cards)"
        modprobe -r i915; modprobe -a vgem i915
        echo "again=$(cards)"
        echo "signed=$(($(cat /proc/sys/kernel/tainted) >> 13 & 1 ^ 1))"
    """
    result = guest("skl", script, traceable=True)

    assert (result.returncode, result.stderr) == (0, "")
    assert facts(result.stdout) == {"first": "card0", "again": "card1", "signed": "1"}


def test_a_file_that_is_watched_while_it_is_written_loses_nothing(guest, tmp_path):
    done = guest("none", """
        : >file
        while [ -e file ]; do :; done &
        i=0
        while [ $((i += 1)) -le 1000 ]; do printf '%4096s' ''; done >file
        """, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "file").read_bytes().count(b" ") == 1000 * 4096
