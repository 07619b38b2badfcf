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
from pathlib import Path

import pytest

COMPLAINT, PANIC, HANG = 122, 123, 124
SIGNATURE_MARK = b"~Module signature appended~\n"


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
        echo guest >>../outside; touch ../stray /run/x /dev/shm/x /etc/gct-vm-stray
        echo "outside=$(echo $(cat ../outside))"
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
    }
    assert (folder / "link").read_text() == "first\nsecond\n"
    assert outside.read_text() == "host\n"
    assert sorted(tmp_path.iterdir()) == [folder, outside]
    assert not Path("/etc/gct-vm-stray").exists()


@pytest.fixture
def ordinary_user(build, fetch_kernel):
    """A folder with copies of the programs and a cache, and how to run as its owner."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        for program in "toy-vm", "toy-user":
            shutil.copy(build / "tests/unit/vm" / program, home)
        for folder in "cache", "work", "tmp":
            (home / folder).mkdir()
        shutil.copytree(fetch_kernel("6.12"), home / "cache/linux-6.12", symlinks=True,
                        ignore=shutil.ignore_patterns("sound", "media", "ethernet", "wireless"))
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
        ../toy-user misbehave
        until dmesg | grep -q 'No irq handler'; do :; done
        echo "firmware=$(cat /lib/firmware/toy/code.bin)"
        echo "bridge=$(cat /sys/bus/pci/devices/0000:00:1f.0/class)"
        echo "loaded=$(grep -c ^loop /proc/modules)"
        modprobe loop
        cd /sys/module/loop/parameters
        echo "options=$(cat max_loop) $(cat max_part)"
        echo "taint=$(cat ../taint) $(ls -A ../sections | grep -c __mcount_loc)"
    """
    options = ["--fault", "first", "--fault", "second", "--no-driver", "--trace", "trace",
               "--console", "console", "--driver-option", "max_part=3", "--fast-load"]
    result = run_toy(home, options, script, **as_user)

    assert result.stderr.splitlines() == [
        "gct-vm: complaint: store outside RAM",
        "gct-vm: the GPU model made 1 complaint; the command's status was 0",
    ]
    assert result.returncode == COMPLAINT
    seen = facts(result.stdout)
    assert int(seen.pop("inner")) <= int(seen.pop("device")) <= int(seen.pop("outer"))
    del seen["ns_per_read"]
    assert seen == {"seed": "9", "faults": "2", "stored": "1122334455667788", "loaded": "0",
                    "firmware": "toy code", "bridge": "0x060100", "options": "1 3",
                    "taint": "E 0", "window": "200", "window_calls": "100"}
    assert " write bar2 0x000000 0x1122334455667788\n" in (home / "work/trace").read_text()
    console = (home / "work/console").read_text()
    assert "] Linux version 6.12" in console and "complaint: store outside RAM" in console
    assert not list((home / "tmp").iterdir())


def lay_out_as_build_tree(package, tree, names):
    """Arranges a packaged kernel's files as `make` leaves them."""
    (tree / "arch/x86/boot").mkdir(parents=True)
    shutil.copy(next(package.glob("boot/vmlinuz-*")), tree / "arch/x86/boot/bzImage")
    modules = next(package.glob("lib/modules/*"))
    for name in "modules.builtin", "modules.builtin.modinfo":
        (tree / name).write_bytes((modules / name).read_bytes().replace(b"kernel/", b""))
    paths = set()
    for line in (modules / "modules.dep").read_text().splitlines():
        if Path(line.split(":")[0]).name.split(".")[0] in names:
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
        exit 3
    """
    options = ["--kernel", "linux", "--module", "rebuilt.ko.xz", "--allow-complaints"]
    result = run_toy(build / "tests/unit/vm", options, script, cwd=tmp_path,
                     env={**os.environ, "GCT_CACHE": str(tmp_path / "cache")})

    assert (result.returncode, result.stderr) == (3, "gct-vm: complaint: store outside RAM\n")
    seen = facts(result.stdout)
    assert seen["release"].startswith("6.1.")
    assert " WC " in seen["pat"]
    assert seen["first"] == seen["again"] == "E 1"
    assert seen["window"] == "200" and int(seen["window_calls"]) < 5
    assert sorted(tree.rglob("*")) == before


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
    fetch_kernel("6.12")
    command = [build / "gct-vm", "--gpu", "none", "--timeout", "240", "cat"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0) as vm:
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
    result = guest("skl", script)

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
