"""The workloads' kernels, read by Intel's and IGT's disassemblers, or by Mesa's fields."""

import functools
import os
import re
import shlex
import shutil
import struct
import subprocess

import pytest

import genxml

INSTRUCTION_BYTES = 16
SEND, SEND_IN_ORDER = 0x31, 0x32

# As in tests/unit/workload/dump.c.
RED, GREEN, BLUE, ALPHA = (struct.unpack("I", struct.pack("f", byte / 255))[0]
                           for byte in (0x99, 0x66, 0x33, 0xff))
MARKER = 0x600dc0de


def compiler_file(name):
    return (genxml.mesa_source() / "src/intel/compiler/brw" / name).read_text()


def constant(name):
    return int(re.search(rf"\b{name}\s+=?\s*(\d+)", compiler_file("brw_eu_defines.h"))[1])


@functools.cache
def field_table():
    """For each field in brw_eu_inst.h, its highest and lowest bit on gen12."""
    text = re.sub(r"/\*.*?\*/", "", compiler_file("brw_eu_inst.h"), flags=re.DOTALL)
    table = {}
    pattern = r"^(F|FF|F20|FV20|FD20)\((\w+),([-\d,\s]+)\)"
    for macro, name, rest in re.findall(pattern, text, re.MULTILINE):
        high, low = map(int, rest.split(",")[2:4])
        # A register file's "high" bit tells an immediate, and has a field of its own.
        table[name] = (low, low) if macro == "FF" else (high, low)
    return table


@functools.cache
def descriptor_pieces():
    body = re.search(r"brw_eu_inst_set_send_desc\(.*?\} else", compiler_file("brw_eu_inst.h"),
                     re.DOTALL)
    return [tuple(map(int, piece)) for piece in
            re.findall(r"inst, (\d+), (\d+), GET_BITS\(value, \d+, (\d+)\)", body[0])]


class Gen12Instruction:
    """Reading a field clears it, so what is left at the end lies in no field that was meant."""

    def __init__(self, data):
        self.left = int.from_bytes(data, "little")

    def take_bits(self, high, low):
        value = genxml.bits(self.left, low, high)
        self.left ^= value << low
        return value

    def take(self, *names):
        return tuple(self.take_bits(*field_table()[name]) for name in names)

    def move(self):
        general, dword, stride_1 = 1, 2, 1
        assert self.take("mask_control", "dst_reg_file", "dst_reg_hw_type", "src0_reg_hw_type",
                         "dst_hstride") == (1, general, dword, dword, stride_1)
        target = "g%d+%d" % self.take("dst_da_reg_nr", "dst_da1_subreg_nr")
        if self.take("src0_is_imm") == (1,):
            return "mov", target, self.take_bits(127, 96)
        assert self.take("src0_reg_file") == (general,)
        return "mov", target, "g%d+%d<%d,%d,%d>" % self.take(
            "src0_da_reg_nr", "src0_da1_subreg_nr", "src0_vstride", "src0_width", "src0_hstride")

    def send(self, opcode):
        assert self.take("send_src0_reg_file") == (1,)
        descriptor = sum(self.take_bits(high, low) << at for high, low, at in descriptor_pieces())
        return opcode, *self.take("src0_da_reg_nr", "sfid", "mask_control", "eot"), descriptor

    def read(self):
        opcode, size, scoreboard = self.take("hw_opcode", "exec_size", "swsb")
        operation = self.move() if opcode == 0x61 else self.send(opcode)
        assert not self.left
        return 1 << size, scoreboard, *operation


def instructions(workload, offset):
    code = workload.based("Instruction", offset)
    end_of_thread = 34 if workload.verx10 >= 120 else 127
    for start in range(0, len(code), INSTRUCTION_BYTES):
        instruction = code[start:start + INSTRUCTION_BYTES]
        yield instruction
        if instruction[0] in (SEND, SEND_IN_ORDER) and \
                int.from_bytes(instruction, "little") >> end_of_thread & 1:
            return


def pixel_kernel(build, platform):
    draw = genxml.workloads(build)[platform, "draw"]
    return draw, instructions(draw, draw.pixel_stage()["Kernel Start Pointer 0"])


def compute_kernel(build, platform):
    dispatch = genxml.workloads(build)[platform, "dispatch"]
    return dispatch, instructions(dispatch, dispatch.descriptor()["Kernel Start Pointer"])


def disassemble(workload, kernel):
    """Without the regions of sends, which differ by generation and mean nothing."""
    source = "".join("{ %#010x, %#010x, %#010x, %#010x },\n" % struct.unpack("4I", instruction)
                     for instruction in kernel)
    # Gen11 encodes these instructions as gen9 does.
    text = subprocess.check_output(
        ["intel-gen4disasm", "-g", str(min(workload.verx10 // 10, 9)), "/dev/stdin"],
        input=source, text=True)
    text = re.sub(r"<\d,\d,\d>UW|\balign1|WE_normal|\b1[QH]\b|[{}]|unsupported.*?\)", "", text)
    return [" ".join(line.replace("WE_all", "nomask").split()) for line in text.split(";")[:-1]]


def fills(file, first, values):
    return [f"mov(8) {file}{number}<1>UD {value:#010x}UD nomask"
            for number, value in enumerate(values, first)]


def test_ironlake_pixel_kernel(build):
    assert disassemble(*pixel_kernel(build, "ilk")) == [
        "mov(8) m1<1>UD g1<8,8,1>UD nomask",
        *fills("m", 2, [RED, GREEN, BLUE, ALPHA] * 2),
        "send(16) 0 null g0 write (0, 8, 4, 0) mlen 10 rlen 0 EOT"]


def test_ironlake_setup_kernel(build):
    draw = genxml.workloads(build)["ilk", "draw"]
    setup = draw.state("SF_STATE", draw["3DSTATE_PIPELINED_POINTERS"]["Pointer to SF State"])
    assert disassemble(draw, instructions(draw, setup["Kernel Start Pointer"])) == [
        *fills("m", 1, [0, 0, 0]),
        "send(8) 0 null g0 urb 0 urb_write transpose used complete mlen 4 rlen 0 nomask EOT"]


LAST_TARGET = 1 << 12
COLOURS = [RED, RED, GREEN, GREEN, BLUE, BLUE, ALPHA, ALPHA]


def target_write():
    return constant("GFX9_DATAPORT_RC_RENDER_TARGET_WRITE") << 14 | LAST_TARGET


def block_write():
    return constant("GFX7_DATAPORT_DC_OWORD_BLOCK_WRITE") << 14


@pytest.mark.parametrize("platform", ["snb", "ivb", "hsw", "bdw", "skl", "icl"])
def test_pixel_kernel(build, platform):
    draw, kernel = pixel_kernel(build, platform)
    file, first = ("m", 0) if draw.verx10 < 70 else ("g", 112)
    message = {6: "render ( RT write, 0, 16, 12, 0)", 7: "render ( RT write, 0, 16, 12)"}.get(
        draw.verx10 // 10, f"dp/render_cache (0, {target_write():#x})")
    assert disassemble(draw, kernel) == [
        *fills(file, first, COLOURS), f"sendc(16) null {file}{first} {message} mlen 8 rlen 0 EOT"]


def test_haswell_kernels_that_drop_pixels(build):
    def ending(name):
        scene = genxml.workloads(build)["hsw", name]
        kernel = instructions(scene, scene.pixel_stage()["Kernel Start Pointer 0"])
        return disassemble(scene, kernel)[len(COLOURS):]

    write = "sendc(16) null g112 render ( RT write, 0, 16, 12) mlen %u rlen 0 EOT"
    assert ending("pixels-3") == ["mov(1) f1<1>UW 0x0000UW nomask", "(+f1) " + write % 8]
    assert ending("pixels-5") == ["mov(16) g120<1>UD 0x3f000000UD nomask", write % 10]


def test_haswell_vertex_kernel(build):
    scene = genxml.workloads(build)["hsw", "geometry-1"]
    assert disassemble(scene, instructions(scene, scene["3DSTATE_VS"]["Kernel Start Pointer"])) == [
        "mov(8) g112<1>UD g0<8,8,1>UD nomask",
        "or(1) g112.5<1>UD g0.5<0,1,0>UD 0x0000ff00UD nomask",
        *fills("g", 113, [0]),
        "mov(8) g114<1>UD g2<8,8,1>UD nomask",
        # The disassembler has gen6's name for the bit that now interleaves the vertices.
        "send(8) null g112 urb 0 urb_write used complete mlen 3 rlen 0 EOT"]


@pytest.mark.parametrize("platform", ["ivb", "hsw", "bdw", "skl", "icl"])
def test_compute_kernel(build, platform):
    dispatch, kernel = compute_kernel(build, platform)
    message = "data (0, 0, 8)" if dispatch.verx10 < 80 else f"dp/data_cache (0, {block_write():#x})"
    assert disassemble(dispatch, kernel) == [
        *fills("g", 112, [0, MARKER]),
        "mov(1) g112.2<1>UD g0.1<0,1,0>UD nomask",
        "mov(1) g113<1>UD g0.1<0,1,0>UD nomask",
        "mov(8) g114<1>UD g0<8,8,1>UD nomask",
        f"send(8) null g112 {message} mlen 2 rlen 0 nomask",
        "send(8) null g114 thread_spawner mlen 1 rlen 0 nomask EOT"]


def length(registers):
    return registers << 25


# A distance of one instruction, which from Gfx12.5 names all pipes.
@pytest.mark.parametrize("platform, wait, thread_end", [
    ("tgl", 0x01, "BRW_SFID_THREAD_SPAWNER"),
    ("mtl", 0x09, "BRW_SFID_MESSAGE_GATEWAY"),
])
def test_gen12_kernels(build, platform, wait, thread_end):
    def read(kernel):
        return [Gen12Instruction(instruction).read() for instruction in kernel(build, platform)[1]]

    header, token = 1 << 19, 0x40
    assert read(pixel_kernel) == [
        *((8, 0, "mov", f"g{number}+0", value) for number, value in enumerate(COLOURS, 112)),
        (16, wait, SEND_IN_ORDER, 112, constant("BRW_SFID_RENDER_CACHE"), 0, 1,
         length(8) | target_write())]
    assert read(compute_kernel) == [
        (8, 0, "mov", "g112+0", 0),
        (8, 0, "mov", "g113+0", MARKER),
        (1, 0, "mov", "g112+8", "g0+4<0,0,0>"),
        (1, 0, "mov", "g113+0", "g0+4<0,0,0>"),
        (8, wait, "mov", "g114+0", "g0+0<4,3,1>"),
        (8, token, SEND, 112, constant("BRW_SFID_HDC0"), 1, 0,
         length(2) | header | block_write()),
        (8, wait, SEND, 114, constant(thread_end), 1, 1, length(1))]


# Debian 12's iga64 predates Xe2, and reads the same encoding as Xe-HPC's. IGA64 names a newer one.
IGA64 = shlex.split(os.environ.get("IGA64", "iga64"))
IGA_PLATFORMS = {"bdw": "8", "skl": "9", "icl": "11", "tgl": "12p1", "mtl": "12p71",
                 "lnl": "2" if "IGA64" in os.environ else "12p72",
                 "ptl": "3" if "IGA64" in os.environ else "12p72"}
REPEATS = 3

# What iga64 must read, for each enum gct_operation: before the load/store cache, and with it.
OPERATIONS = {
    1: [r"add .*:f r30\S*:f r33\S*:f"],
    2: [r"add .*:hf r30\S*:hf r33\S*:hf"],
    3: [r"add .* r32\S*:ud 0x1:ud"],
    4: [r"add .*:f r30\S*:f r33\S*:f|add .* r32\S*:ud 0x1:ud"],
    5: [r"math.inv .* r30\S*:f r33\S*:f"],
    6: [r"wr:1\+0, rd:1;.* untyped surface read", r"wr:1\+0, rd:1; load.ugm.d32.a32.bti"],
    7: [r"5E00 .* untyped surface read", r"\(16.* load.ugm.d32.a32.bti\[0\]"],
    8: [r"5E00 .* untyped surface write", r"\(16.* store.ugm.d32.a32.bti\[0\]"],
    9: [r"5EFE .* untyped surface read", r"\(16.* load.slm.d32.a32"],
    10: [r"5EFE .* untyped surface write", r"\(16.* store.slm.d32.a32"],
    11: [r"untyped atomic.*inc", r"\(16.* atomic_iinc.ugm.d32.a32.uc.wb.bti\[0\]"],
    12: [r"signal barrier"],
}
MORE = {4: REPEATS, 8: 1}  # Two instructions each time; the result's own store.


def kernel_offsets(workload):
    if any(packet.name.endswith("WALKER") for packet in workload.packets):
        return {"compute": workload.descriptor()["Kernel Start Pointer"]}
    offsets = {"pixel": workload.pixel_stage()["Kernel Start Pointer 0"]}
    if workload["3DSTATE_VS"]["Enable"]:
        offsets["vertex"] = workload["3DSTATE_VS"]["Kernel Start Pointer"]
    return offsets


def read_with_iga(platform, kernels, folder):
    """The lines of each kernel. All go through one call, which must raise no doubt."""
    (folder / "code").write_bytes(b"".join(b"".join(kernel) for kernel in kernels.values()))
    result = subprocess.run([*IGA64, "-d", f"-p={IGA_PLATFORMS[platform]}", folder / "code"],
                            capture_output=True, text=True, check=True)
    assert result.stderr == ""
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()
             if not re.fullmatch(r"L\d+:", line)]
    assert len(lines) == sum(map(len, kernels.values()))
    rest = iter(lines)
    return {name: [next(rest) for _ in kernel] for name, kernel in kernels.items()}


@pytest.mark.skipif(not shutil.which(IGA64[0]), reason="no iga64, which Debian 13 does not have")
@pytest.mark.parametrize("platform", IGA_PLATFORMS)
def test_iga64_reads_every_kernel(build, platform, tmp_path):
    workloads = [each for each in genxml.workloads(build).values()
                 if each.platform == platform and each.name not in ("copy", "statistics")]
    read = read_with_iga(platform, {
        (each.name, stage): list(instructions(each, offset))
        for each in workloads for stage, offset in kernel_offsets(each).items()}, tmp_path)

    ends = {"compute": r"end of thread", "pixel": r"sendc.*last render target",
            "vertex": r"urb"}
    for (name, stage), lines in read.items():
        assert "EOT" in lines[-1] and re.search(ends[stage], lines[-1]), (name, lines)
        kind, _, number = name.partition("-")
        if kind in ("compute", "stages"):
            pattern = OPERATIONS[int(number)][-1 if workloads[0].verx10 >= 125 else 0]
            assert sum(bool(re.search(pattern, line)) for line in lines) == \
                REPEATS + MORE.get(int(number), 0), (name, lines)
    if workloads[0].verx10 >= 125:
        assert sum("load.ugm.d32.a32.uc.uc" in line
                   for line in read["uncached", "compute"]) == REPEATS
    assert any(re.search(r"rd:[48];.* simd16 (sample load|sampler_ld|ld)\b", line)
               for line in read["pixels-2", "pixel"])
    assert read["pixels-3", "pixel"][-1].startswith("(f1.0) sendc")
