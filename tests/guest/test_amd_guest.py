"""The AMD tests, their faults and radeonsi under amdgpu, in one boot of each emulated Radeon."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

LONG = os.environ.get("GCT_LONG") == "1"
KERNELS = ["7", "6.12"]
BINARIES = ["amd_blocks", "amd_control", "amd_dispatch", "amd_memory", "amd_metrics", "amd_stream"]
BONAIRE = ["--generation=gfx7", "--engines=2", "--arrays=1", "--cus=14", "--l2-blocks=4"]
SKIPS = {
    "cik": "wave64|processors-add-up|amd_memory|hit-rates|bytes-|amd_stream",
    "rembrandt": "processors-add-up|engines-select-separately",
    "navi31": "amd_stream",
    "navi48": "amd_stream",
}
# Options of `gct amd`, and what has radeonsi do the same.
SPLITS = {
    "summed": ([], ""),
    "engines": (["--split-engines"], "RADEON_PC_SEPARATE_SE=1"),
    "instances": (["--split-instances"], "RADEON_PC_SEPARATE_INSTANCE=1"),
    "both": (
        ["--split-engines", "--split-instances"],
        "RADEON_PC_SEPARATE_SE=1 RADEON_PC_SEPARATE_INSTANCE=1",
    ),
}
# Beside a monitor of each group. In the order of their ids, as Mesa hands them to radeonsi.
BONAIRE_MONITORS = {
    "summed": [
        "CB1_003,GRBM_000,GRBM_002,SQ_CS_004,SQ_CS_014,TA3_001,TCC2_001,MC_001",
        ",".join(f"SQ_{selector:03}" for selector in range(16)),
    ],
    "engines": ["SQ_PS0_004,SQ_PS1_002,TA1_6_001,TCC3_001"],
    "instances": ["CB1_001,SPI_062,IA_001"],
    "both": ["CB0_1_001,SPI1_062,IA_001"],
}
# radeonsi 26.1 crashes on GFX11's SQ and SQ_WGP, and on GFX12 before it lists a group.
RADEONSI_CRASHES = {"cik": "$", "rembrandt": "$", "navi31": "SQ"}
# Bonaire has no power, display or video block, and no board is PCI Express.
BOOT_WARNINGS = r"disabled ip block|can't access extended configuration space"

# Runs its arguments while a context of its own holds the peak state: DRM_IOCTL_AMDGPU_CTX.
HOLD_STABLE_STATE = """
import fcntl, os, struct, sys
gpu = os.open("/dev/dri/renderD128", os.O_RDWR)
def ask(operation, flags, context):
    return struct.unpack("4I", fcntl.ioctl(gpu, 0xC0106442,
                                           struct.pack("4I", operation, flags, context, 0)))[0]
ask(6, 4, ask(1, 0, 0))
os.spawnv(os.P_WAIT, sys.argv[1], sys.argv[1:])
"""

# A fault, a test that it must fail, and with what words.
CATCHES = [
    ("reference-clock-slow", "amd_control@clocks-advance", "more clocks than fit in"),
    ("busy-clocks-doubled", "amd_control@busy-within-elapsed", "busy for more clocks than passed"),
    ("busy-clocks-doubled", "amd_metrics@busy-share", "GpuBusy is wrong"),
    ("perfmon-reset-ignored", "amd_control@start-resets-counts", "reset zero GRBM"),
    ("perfmon-stop-ignored", "amd_control@stop-freezes-counts", "after CP_PERFMON_CNTL stopped it"),
    ("sample-stops-counters", "amd_control@stop-freezes-counts",
     "a sample stopped GRBM's clock count"),
    ("last-sq-counter-stuck", "amd_blocks@every-block-reads", "of SQ disagrees with counter 0"),
    ("counters-constant", "amd_blocks@every-block-reads", "are its counters constant"),
    ("engine-index-ignored", "amd_blocks@engines-select-separately", "choose the engine"),
    ("engine-index-ignored", "amd_dispatch@engines-add-up", "choose the engine"),
    ("instance-index-ignored", "amd_blocks@instances-select-separately", "choose the instance"),
    ("instance-index-ignored", "amd_dispatch@processors-add-up", "choose the processor"),
    ("array-index-ignored", "amd_memory@arrays-add-up", "choose the array"),
    ("partial-wave-lost", "amd_dispatch@waves-and-threads", "the waves of 1x1x1 groups of 1x1x1"),
    ("partial-wave-lost", "amd_dispatch@engines-add-up", "are not the dispatch's"),
    ("wave64-counted-twice", "amd_dispatch@wave64", "SQ miscounts the waves"),
    ("compute-ring-uncounted", "amd_dispatch@compute-ring", "SQ miscounts the waves"),
    ("compute-ring-uncounted", "amd_dispatch@spi-counts-compute-ring",
     "neither its CSG nor its CSN"),
    ("dispatch-resets-sq", "amd_dispatch@dispatches-add-up", "dispatches in a row"),
    ("stage-mask-ignored", "amd_dispatch@only-compute-stage-counts",
     "SQ_PS counts compute waves; is the"),
    ("stage-mask-sticky", "amd_dispatch@stage-mask-does-not-leak",
     "SQ miscounts after a query of SQ_PS"),
    ("spi-group-lost", "amd_dispatch@spi-counts-launches", "SPI miscounts thread groups"),
    ("perfmon-carry-lost", "amd_dispatch@counts-pass-32-bits", "is the carry lost"),
    ("instruction-events-swapped", "amd_dispatch@instructions", "more vector instructions"),
    ("instruction-events-swapped", "amd_metrics@instructions-per-wave",
     "VectorInstructionsPerWave does not"),
    ("load-store-events-swapped", "amd_dispatch@memory-instructions", "more vector loads"),
    ("lds-instructions-doubled", "amd_dispatch@lds-instructions", "more LDS instructions"),
    ("scalar-loads-lost", "amd_dispatch@scalar-loads", "more scalar loads"),
    ("l0-hits-uncounted", "amd_memory@l0-requests", "TCP miscounts the requests"),
    ("l0-hits-uncounted", "amd_metrics@hit-rates", "L0HitRate is wrong"),
    ("l2-misses-lost", "amd_memory@l2-requests", "L2 miscounts the misses"),
    ("memory-reads-lost", "amd_metrics@bytes-read", "BytesRead is wrong"),
    ("memory-writes-lost", "amd_memory@l2-writes", "L2 miscounts the writes"),
    ("memory-writes-lost", "amd_metrics@bytes-written", "BytesWritten is wrong"),
    ("spm-sample-lost", "amd_stream@samples-add-up", "do not add up to the query"),
    ("spm-timestamp-stuck", "amd_stream@samples-are-periodic", "no later than the one before"),
]


def machine(gpu, kernel="7"):
    return pytest.param((gpu, kernel), id=f"{gpu}-{kernel}",
                        marks=pytest.mark.xdist_group(f"{gpu}-{kernel}"))


def on(gpus, kernels=("7",)):
    """Without GCT_LONG=1, the oldest GPU and the newest stand for all, on one kernel."""
    return pytest.mark.parametrize("boot", [
        machine(gpu, kernel) for kernel in kernels for gpu in gpus
        if LONG or (gpu in ("cik", "navi48") and kernel == "7")], indirect=True)


on_cik = on(["cik"])
on_each = on(SKIPS, KERNELS)
beside_radeonsi = on(RADEONSI_CRASHES)


def subtests(output):
    """Each subtest's verdict and text."""
    found = re.findall(r"Starting subtest: (\S+)\n(.*?)Subtest \1: (\w+)", output, re.S)
    return {name: (verdict, text) for name, text, verdict in found}


def radeonsi_command(root, build, gpu):
    """Bonaire takes the host's Mesa, and the others Mesa 26."""
    monitor = [str(build / "tests/unit/amd/radeonsi_monitor")]
    if gpu == "cik":
        return shlex.join(monitor)
    tree = subprocess.check_output([root / "scripts/fetch-radeonsi"], text=True).strip()
    libraries = Path(tree) / "usr/lib/x86_64-linux-gnu"
    return shlex.join(["env", f"__EGL_VENDOR_LIBRARY_DIRS={tree}/usr/share/glvnd/egl_vendor.d",
                       str(libraries / "ld-linux-x86-64.so.2"), "--library-path", str(libraries),
                       *monitor])


def splits_of(gpu):
    """With both splits, Mesa takes most of a minute to list Navi 31's counters."""
    return [split for split in SPLITS if (gpu, split) != ("navi31", "both")]


def radeonsi_steps(root, build, gpu):
    """Writes for each split gct's groups, the monitors, and radeonsi's and gct's packets."""
    gct, command = shlex.quote(str(build / "gct")), radeonsi_command(root, build, gpu)
    for split in splits_of(gpu):
        options, variables = SPLITS[split]
        yield f"{gct} amd groups {shlex.join(options)} >gct-{split}"
        if gpu == "cik":
            ends = '$2 "_001," $2 "_" sprintf("%03d", $3 - 1)'
            each = ends if split in ("summed", "both") else '""'
            first = " ".join(BONAIRE_MONITORS[split])
        else:
            each, first = '$2 "_" ($3 - 1)' if split == "summed" else '""', ""
        yield (f"monitors=\"{first} $(awk -F, 'NR > 1 && $2 !~ /^{RADEONSI_CRASHES[gpu]}/ "
               f"{{ print {each} }}' gct-{split})\"")
        yield f"{variables} MESA_SHADER_CACHE_DISABLE=true {command} $monitors >radeonsi-{split}"


class Boot:
    """One boot, and the text of each file that it wrote."""

    def __init__(self, build, gpu):
        self.gpu, self.files = gpu, {}
        self.folder = build / "tests/perf"
        self.tests = [f"{binary}@{name}" for binary in BINARIES for name in subprocess.check_output(
            [self.folder / binary, "--list-subtests"], text=True).split()]
        self.passing = [test for test in self.tests if not re.search(SKIPS[gpu], test)]
        listing = subprocess.check_output([build / "gct-vm", "--list-faults"], text=True)
        self.faults = {words[0] for words in map(str.split, listing.splitlines())
                       if gpu in words[1].split(",")}
        self.catches = [row for row in CATCHES if row[0] in self.faults and row[1] in self.passing]

    def run(self, test):
        binary, *name = test.split("@")
        return shlex.join([str(self.folder / binary), *(f"--run-subtest={one}" for one in name)])

    def steps(self):
        yield "dmesg -c -l emerg,alert,crit,err,warn >boot-log"
        yield from (f"{self.run(binary)} >>suite 2>&1" for binary in BINARIES)
        if self.gpu == "cik":
            yield f"{self.run('known-work')} >intel 2>&1"
            # The harness does not count its parent as a client, so the holder is a sibling.
            yield "sleep 1000 3</dev/dri/renderD128 & holder=$!"
            yield "until grep -q sleep /sys/kernel/debug/dri/128/clients; do :; done"
            yield from (f"{self.run(binary)} >>shared 2>&1" for binary in BINARIES[:3])
            yield "kill $holder"
        else:
            hold = shlex.join(["/usr/bin/python3", "-I", "-S", "-c", HOLD_STABLE_STATE])
            yield f"{hold} {self.run('amd_control@clocks-advance')} >refused 2>&1"
        for fault, test, _ in self.catches:
            yield f"echo {fault} >switch; {self.run(test)} >{fault}@{test} 2>&1; : >switch"
        if self.gpu != "cik":
            yield "cat /sys/class/drm/card0/device/power_dpm_force_performance_level >level"


@pytest.fixture(scope="module")
def boots():
    return {}


@pytest.fixture
def boot(request, boots, guest, root, build, tmp_path_factory):
    gpu, kernel = request.param
    if request.param not in boots:
        this, folder = Boot(build, gpu), tmp_path_factory.mktemp(gpu)
        compares = kernel == "7" and gpu in RADEONSI_CRASHES
        (folder / "script").write_text("\n".join([
            *this.steps(), *(radeonsi_steps(root, build, gpu) if compares else []),
            "dmesg -l emerg,alert,crit,err,warn >log"]))
        options = ["--kernel", kernel, "--fault-switch=switch",
                   *(f"--fault={fault}" for fault in this.faults)]
        this.result = guest(gpu, ["sh", "script"], cwd=folder, options=options)
        this.files = {path.name: path.read_text() for path in folder.iterdir()}
        boots[request.param] = this
    assert boots[request.param].result.returncode == 0, boots[request.param].result.stderr
    return boots[request.param]


@on_each
def test_every_test_passes(boot):
    verdicts = {name: verdict for name, (verdict, _) in subtests(boot.files["suite"]).items()}
    assert verdicts == {test.split("@")[1]: "SUCCESS" if test in boot.passing else "SKIP"
                        for test in boot.tests}, boot.files["suite"]
    assert len(boot.passing) >= 20


@on_each
def test_kernel_log_is_clean(boot):
    lines = boot.files["boot-log"].splitlines()
    of_driver = [line for line in lines if re.search("drm|amdgpu|kfd", line)]
    assert [line for line in of_driver if not re.search(BOOT_WARNINGS, line)] == []
    assert boot.files["log"] == ""


@on_each
def test_each_test_is_failed_by_a_fault(boot):
    assert {row[1] for row in boot.catches} == set(boot.passing)
    assert {row[0] for row in boot.catches} == boot.faults
    for fault, test, words in boot.catches:
        ((verdict, text),) = subtests(boot.files[f"{fault}@{test}"]).values()
        assert verdict == "FAIL" and words in text, f"{fault} in {test}: {text}"


@on(list(SKIPS)[1:], KERNELS)
def test_a_refused_power_state_is_a_skip_and_a_granted_one_is_given_back(boot):
    ((verdict, text),) = subtests(boot.files["refused"]).values()
    assert verdict == "SKIP" and "another program holds a stable power state" in text
    assert boot.files["level"] == "auto\n"


@on_cik
def test_intel_tests_skip(boot):
    results = subtests(boot.files["intel"]).values()
    assert results
    assert all(verdict == "SKIP" and "no Intel GPU" in text for verdict, text in results)


@on_cik
def test_exact_checks_skip_beside_another_client(boot):
    results = subtests(boot.files["shared"])
    assert results["clocks-advance"][0] == "SUCCESS"
    assert results["waves-and-threads"][0] == "SKIP"
    assert "the GPU is also open in sleep" in results["waves-and-threads"][1]
    assert {verdict for verdict, _ in results.values()} == {"SUCCESS", "SKIP"}


def radeonsis(boot, split, kind):
    text = boot.files[f"radeonsi-{split}"]
    return [line.split()[1:] for line in text.splitlines() if line.split()[0] == kind]


def gct_amd(build, gpu, *words):
    """The options describe the emulated chip but for its fuses."""
    shape = {
        "cik": BONAIRE,
        "rembrandt": ["--generation=gfx10.3", "--engines=1", "--arrays=2", "--cus=12",
                      "--l2-blocks=4", "--backends=4"],
        "navi31": ["--generation=gfx11", "--engines=6", "--arrays=2", "--cus=96", "--l2-blocks=24",
                   "--backends=24", "--dma-engines=2"],
    }[gpu]
    return subprocess.check_output([build / "gct", "amd", *shape, *words], text=True)


@beside_radeonsi
def test_groups_are_radeonsis(boot, build):
    for split in splits_of(boot.gpu):
        check_groups(boot, build, split)


def check_groups(boot, build, split):
    *groups, software = radeonsis(boot, split, "group")
    assert software[1] == "GPIN"
    assert boot.files[f"gct-{split}"].split() == [
        "id,name,counters",
        *(",".join(group[:3]) for group in groups),
    ]
    # Older versions of radeonsi write three digits.
    assert all(re.fullmatch(f"{group[1]}_0000?", group[4]) for group in groups)
    # A described chip has its generation's default number of GL2A's instances.
    if split in ("summed", "engines"):
        assert boot.files[f"gct-{split}"] == gct_amd(build, boot.gpu, "groups", *SPLITS[split][0])


SET_UCONFIG, COPY, EVENT, END_OF_PIPE, RELEASE, WAIT = 0x79, 0x40, 0x46, 0x47, 0x49, 0x3C
INDEX, FIRST_COUNTER_REGISTER, CONTROL, STAGES = 0x30800, 0x34000, 0x36020, 0x36780
CLOCK_HOLD = 0x37390
START, SAMPLE, STOP = 0x17, 0x1B, 0x18


def query_steps(words):
    """What the packets do to the counters. Addresses are left out, but for the slots' order."""
    dwords, steps, first_slot = [int(word, 16) for word in words], [], None
    while dwords:
        length = 1 if dwords[0] in (0xFFFF1000, 0x80000000) else 2 + (dwords[0] >> 16 & 0x3FFF)
        (header, *body), dwords = dwords[:length], dwords[length:]
        opcode = header >> 8 & 0xFF
        if opcode == SET_UCONFIG:
            address = 0x30000 + 4 * (body[0] & 0xFFFF)
            if address == INDEX or address >= FIRST_COUNTER_REGISTER:
                steps.append(("set", address, *body[1:]))
        elif opcode == EVENT and body[0] in (START, SAMPLE, STOP):
            steps.append(("event", body[0]))
        elif opcode == COPY and ("event", SAMPLE) in steps:
            first_slot = body[3] if first_slot is None else first_slot
            steps.append(("read", 4 * body[1], body[0], body[3] - first_slot))
        elif ("event", START) in steps and ("event", SAMPLE) not in steps:
            kept = {END_OF_PIPE: [0, 3, 4], RELEASE: [0, 1, 4, 5], WAIT: [0, 3, 4, 5]}.get(opcode)
            steps += [(opcode, *(body[i] for i in kept))] if kept else []
    # Before Mesa 26, radeonsi resets the counters after it has set the stage mask.
    steps.remove(("set", CONTROL, 0))
    return steps


def packets_of_both(boot, build, split):
    monitors = [names for (names,) in radeonsis(boot, split, "monitor")]
    assert monitors
    for names, words in zip(monitors, radeonsis(boot, split, "commands"), strict=True):
        listing = gct_amd(build, boot.gpu, "packets", *SPLITS[split][0], *names.split(","))
        yield names, query_steps(re.findall(r"\b[0-9a-f]{8}\b", listing)), query_steps(words)


@on_cik
@pytest.mark.parametrize("split", SPLITS)
def test_packets_are_radeonsis(boot, build, split):
    for names, ours, theirs in packets_of_both(boot, build, split):
        assert ours == theirs, names


def without_known_differences(steps, names):
    """docs/amd.md gives the reason for each. tests/cli checks which units are read."""
    own_controls, sqg_stages = (0x37300, 0x37418), 0x36760
    kept = []
    for step in steps:
        if step[0] == "set" and step[1] in (INDEX, CLOCK_HOLD, sqg_stages, *own_controls):
            continue
        if step[:2] == ("set", STAGES):
            step = ("set", STAGES, step[2] & 0x55)
        elif step[0] == "set" and names.startswith("SQ"):
            step = ("set", step[1], step[2] & ~0xF000)
        elif step[0] == "read":
            step = step[:3]
        kept.append(step)
    return list(dict.fromkeys(kept))


@beside_radeonsi
def test_packets_differ_from_radeonsis_as_documented(boot, build):
    differing = set()
    for names, ours, theirs in packets_of_both(boot, build, "summed"):
        holds = [[step for step in steps if step[1] == CLOCK_HOLD] for steps in (ours, theirs)]
        assert holds[0] == holds[1], names
        if without_known_differences(ours, names) != without_known_differences(theirs, names):
            differing.add(names.rsplit("_", 1)[0])
    rmi = {f"RMI{instance}" for instance in range(4)}
    assert differing == {"cik": set(), "rembrandt": rmi,
                         "navi31": {"UTCL1", "PC", "MCVML2", "DMA", *rmi}}[boot.gpu]


@beside_radeonsi
def test_radeonsis_monitors_return_counts(boot):
    monitors = [names.split(",") for (names,) in radeonsis(boot, "summed", "monitor")]
    values = radeonsis(boot, "summed", "values")
    groups = [row[1] for row in radeonsis(boot, "summed", "group")[:-1]]
    assert [len(row) for row in values] == [len(names) for names in monitors]
    assert {names[0].rsplit("_", 1)[0] for names in monitors} == {
        group for group in groups if not re.match(RADEONSI_CRASHES[boot.gpu], group)}
    if boot.gpu == "cik":
        mixed = dict(zip(monitors[0], map(int, values[0])))
        assert mixed["GRBM_000"] == mixed["TCC2_001"] > 0
        assert mixed["SQ_CS_004"] == mixed["MC_001"] == 0
