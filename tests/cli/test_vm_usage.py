"""What gct-vm and fetch-kernel do without starting a guest."""

import lzma
import os
import shutil
import struct
import subprocess

import pytest

ERROR = 125


@pytest.fixture
def vm(build, tmp_path):
    def run(*words, program=build / "tests/unit/vm/toy-vm", cwd=tmp_path, **variables):
        environment = {**os.environ, "GCT_CACHE": str(tmp_path / "cache"), **variables}
        return subprocess.run([program, *words], cwd=cwd, env=environment, capture_output=True,
                              text=True, check=False, stdin=subprocess.DEVNULL, timeout=60)

    return run


@pytest.fixture
def package(tmp_path):
    """A kernel package whose image is only a header, with every needed module built in."""
    image = bytearray(2048)
    image[0x1f1] = 1
    image[0x202:0x206] = b"HdrS"
    struct.pack_into("<H", image, 0x20e, 0x100)
    image[0x300:0x30a] = b"9.9 (test)"
    struct.pack_into("<II", image, 0x248, 0, 64)
    folder = tmp_path / "package"
    modules = folder / "lib/modules/9.9"
    modules.mkdir(parents=True)
    (folder / "boot").mkdir()
    (folder / "boot/vmlinuz-9.9").write_bytes(image)
    (modules / "modules.order").touch()
    (modules / "modules.builtin.modinfo").touch()
    names = "virtio_mmio", "virtio-console", "9pnet_virtio", "9p", "overlay"
    (modules / "modules.builtin").write_text("".join(f"kernel/{name}.ko\n" for name in names))
    return folder


def assert_refused(result, message):
    assert (result.returncode, result.stdout) == (ERROR, "")
    assert message in result.stderr


def test_every_listed_fault_names_listed_gpus(vm, build):
    def rows(option):
        return [line.split() for line in vm(option, program=build / "gct-vm").stdout.splitlines()]

    gpus = [row[0] for row in rows("--list-gpus")]
    assert len(set(gpus)) == len(gpus) > 0
    others = [f"{gpu}-{driver}" for gpu, drivers, *_ in rows("--list-gpus")
              for driver in drivers.split(",")[1:]]
    for fault, applies_to, *_ in rows("--list-faults"):
        assert set(applies_to.split(",")) <= set(gpus + others), fault


def test_lists_put_the_name_first(vm):
    assert vm("--list-gpus").stdout.split()[:2] == ["toy", "loop,brd"]
    assert vm("--list-faults").stdout.splitlines()[1].split()[:2] == ["second", "toy,other,toy-brd"]


@pytest.mark.parametrize("words, message", [
    ("true", "choose a GPU with --gpu"),
    ("--gpu toy", "no command"),
    ("--gpu toy --shell true", "--shell takes no command"),
    ("--gpu toy --cpus 0 true", "--cpus must be a whole number from 1 to 64"),
    ("--gpu toy --accel hvf true", "--accel takes tcg or kvm, not 'hvf'"),
    ("--gpu voodoo true", "no GPU 'voodoo'"),
    ("--gpu toy --wings true", "--wings"),
    ("--gpu toy --fault gremlin true", "no fault 'gremlin'"),
    ("--gpu toy --fault foreign true", "applies to other, not to toy"),
    ("--gpu toy --driver brd --fault first true", "applies to toy, not to toy-brd"),
    ("--gpu none --fault first true", "applies to toy, not to none"),
    ("--gpu none --driver-option a=1 true", "--driver-option needs a GPU"),
    ("--gpu none --driver loop true", "--driver needs a GPU"),
    ("--gpu toy --driver xe true", "toy boots with loop,brd, not with 'xe'"),
    ("--gpu other --driver brd true", "other boots with loop, not with 'brd'"),
    ("--gpu toy --driver BRD --kernel package true", "has no module brd"),
    ("--gpu other --variant red true", "other has no variant 'red'"),
    ("--gpu none --kernel 5.4 true", "--kernel takes 7, 6.12, 6.1, host or a folder"),
    ("--gpu none --kernel . true", "has no arch/x86/boot/bzImage, boot/vmlinuz-* or"),
    ("--gpu none --console no/folder true", "cannot write no/folder"),
    ("--gpu none --trace no/folder true", "cannot write no/folder"),
    (f"--gpu none --kernel-option {'x' * 2000} true", "longer than 2047 bytes"),
    ("--gpu none true", "run: scripts/fetch-kernel 7"),
    ("--gpu toy --kernel package true", "Linux 9.9 has no module loop"),
    ("--gpu none --kernel package --module absent.ko true", "absent.ko"),
    ("--gpu none --kernel package --module /bin/sh true", "/bin/sh is not a kernel module"),
], ids=lambda text: text[:40])
@pytest.mark.usefixtures("package")
def test_bad_usage_is_named(vm, words, message):
    assert_refused(vm(*words.split()), message)


def test_the_root_folder_is_never_made_writable(vm):
    assert_refused(vm("--gpu", "none", "true", cwd="/"), "cannot share /;")


@pytest.mark.parametrize("size, message", [(0, "not an x86 kernel"), (1030, "is cut short")])
def test_a_damaged_image_is_named(vm, package, size, message):
    os.truncate(package / "boot/vmlinuz-9.9", size)
    assert_refused(vm("--gpu", "none", "--kernel", package, "true"), message)


def test_qemus_own_failure_is_shown(vm, package):
    assert_refused(vm("--gpu", "none", "--kernel", package, "true"), "qemu: ")


def test_an_image_may_lie_among_the_modules_but_must_be_the_only_one(vm, package):
    (package / "usr").mkdir()
    (package / "lib").rename(package / "usr/lib")
    (package / "boot/vmlinuz-9.9").rename(package / "usr/lib/modules/9.9/vmlinuz")
    assert_refused(vm("--gpu", "toy", "--kernel", package, "true"), "Linux 9.9 has no module loop")
    (package / "boot/vmlinuz-9.8").touch()
    assert_refused(vm("--gpu", "toy", "--kernel", package, "true"), "holds more than one kernel")


@pytest.mark.parametrize("option", ["--console", "--trace"])
@pytest.mark.parametrize("kernel", ["absent", "package"], ids=["refused", "QEMU fails"])
@pytest.mark.usefixtures("package")
def test_a_failed_start_leaves_files_as_they_were(vm, tmp_path, option, kernel):
    earlier = ("[    0.000000] Linux version 1\n"
               "[    0.000000] Command line: console=ttyS0 panic=-1 panic_print=0x20 reboot=t x\n")
    (tmp_path / "old").write_text(earlier)
    for name in "old", "new":
        assert_refused(vm("--gpu", "none", "--kernel", kernel, option, name, "true"),
                       "qemu" if kernel == "package" else "--kernel takes")
    assert (tmp_path / "old").read_text() == earlier
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("option", ["--console", "--trace"])
@pytest.mark.parametrize("text", ["#!/bin/sh\n", "[    0.000000] Linux version 7.3, on my laptop\n",
                                  "SeaBIOS (version 1.16)\n"])
def test_only_an_earlier_log_is_replaced(vm, tmp_path, option, text):
    (tmp_path / "mine").write_text(text)
    assert_refused(vm("--gpu", "none", option, "mine", "true"), "mine is no earlier log")


def test_modules_are_indexed_again_only_when_they_change(vm, package, tmp_path):
    def count_entries_after_a_start():
        vm("--gpu", "none", "--kernel", package, "true")
        return len(list((tmp_path / "cache/vm").iterdir()))

    path = package / "boot/vmlinuz-9.9"
    payload = lzma.compress(b"kernel") + bytes(4)
    image = bytearray(path.read_bytes()[:1024] + payload)
    struct.pack_into("<I", image, 0x24c, len(payload))
    path.write_bytes(image)
    assert count_entries_after_a_start() == count_entries_after_a_start() == 2
    os.utime(package / "lib/modules/9.9/modules.builtin", (0, 0))
    assert count_entries_after_a_start() == 3


def test_the_cache_forgets_only_its_own_entries(vm, package, tmp_path):
    folder = tmp_path / "cache/vm"
    folder.mkdir(parents=True)
    foreign = {folder / name for name in ("debian.qcow2", "partial", "a" * 64, "gct-vm-notes")}
    ours = folder / f"gct-vm-{'a' * 64}"
    for path in *foreign, ours:
        path.touch()
        os.utime(path, (0, 0))
    vm("--gpu", "none", "--kernel", package, "true")
    assert not ours.exists()
    assert foreign < set(folder.iterdir())


def test_a_start_keeps_its_entries_and_does_not_seem_to_change_them(vm, package, tmp_path):
    vm("--gpu", "none", "--kernel", package, "true")
    [entry] = (tmp_path / "cache/vm").iterdir()
    os.utime(entry, (0, 0))
    vm("--gpu", "none", "--kernel", package, "true")
    os.utime(package / "lib/modules/9.9/modules.builtin", (0, 0))
    vm("--gpu", "none", "--kernel", package, "true")
    assert len(list(entry.parent.iterdir())) == 2
    assert entry.stat().st_mtime == 0


def test_a_missing_qemu_names_its_package(vm, package):
    assert_refused(vm("--gpu", "none", "--kernel", package, "true", PATH="/nowhere"),
                   "qemu-system-x86)")


def test_an_installed_copy_names_the_installed_script(vm, build, tmp_path):
    script = tmp_path / "libexec/gct/fetch-kernel"
    script.parent.mkdir(parents=True)
    script.touch()
    (tmp_path / "bin").mkdir()
    program = shutil.copy(build / "gct-vm", tmp_path / "bin")
    assert_refused(vm("--gpu", "none", "--kernel", "6.1", "true", program=program),
                   f"run: {script} 6.1")


def test_fetch_kernel_refuses_an_unknown_series(vm, root):
    result = vm("5.4", program=root / "scripts/fetch-kernel")
    assert result.returncode == 2 and "choose 7, 6.12 or 6.1" in result.stderr


@pytest.mark.parametrize("words, message", [
    (["--gpu", "cik", "--gpu", "cik"], "need more than the guest's 512 MiB"),
    (["--gpu", "tgl,dg2", "--gpu", "cik"], "at most 2 GPUs"),
    (["--gpu", "tgl,dg2", "--trace", "trace"], "for a guest with one GPU"),
])
def test_no_gpu_is_dropped_in_silence(vm, build, words, message):
    assert_refused(vm(*words, "true", program=build / "gct-vm"), message)
