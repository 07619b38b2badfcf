"""Every packet and every structure of every workload, read with Mesa's genxml."""

import re
import struct

import pytest

import genxml

# One platform for each pipeline of lib/intel/platform/generations, and each cache policy.
DRAWING = ["ilk", "snb", "ivb", "hsw", "bdw", "skl", "icl", "tgl", "dg1", "dg2", "mtl", "lnl",
           "bmg", "ptl"]
DISPATCHING = DRAWING[2:]

# As in tests/unit/workload/dump.c.
WIDTH, HEIGHT = 96, 80
LEFT, TOP, RIGHT, BOTTOM = 8, 16, 64, 56
GROUPS, GROUP_THREADS = 300, 5


@pytest.fixture
def draw(build, platform):
    return genxml.workloads(build)[platform, "draw"]


@pytest.fixture
def dispatch(build, platform):
    return genxml.workloads(build)[platform, "dispatch"]


def surface_format(name):
    header = (genxml.mesa_source() / "src/intel/isl/isl.h").read_text()
    return int(re.search(rf"ISL_FORMAT_{name} = +(\d+)", header)[1])


def assert_fields(record, expected):
    assert {name: record[name] for name in expected} == expected


def switched_on(record):
    return {name for name, value in record.items() if value and "Enable" in str(name)}


def selections(workload):
    return [packet["Pipeline Selection"] for packet in workload.packets
            if packet.name == "PIPELINE_SELECT"]


def test_every_packet_of_every_platform_is_well_formed(build):
    rendered = [each for each in genxml.workloads(build).values() if each.name != "copy"]
    assert {each.platform for each in rendered} >= set(DRAWING)
    for workload in rendered:
        assert workload.packets, workload.platform


@pytest.mark.parametrize("dword, flip, complaint", [
    (0, 0x00ff0000, "no render packet starts with"),
    (0, 0x00000001, "cannot have"),
    (1, 0x80000000, "bit 31 of dword 1 is in no field"),
])
def test_a_damaged_packet_is_noticed(build, dword, flip, complaint):
    workload = genxml.workloads(build)["skl", "draw"]
    damaged = bytearray(workload.batch)
    struct.pack_into("I", damaged, 4 * dword, struct.unpack_from("I", damaged, 4 * dword)[0] ^ flip)
    with pytest.raises(genxml.Malformed, match=complaint):
        workload.gen.packets(bytes(damaged))


@pytest.mark.parametrize("platform", DRAWING)
def test_draw_fetches_the_rectangle(draw):
    (buffer,) = draw["3DSTATE_VERTEX_BUFFERS"]["Vertex Buffer State"]
    start = buffer["Buffer Starting Address"]
    assert struct.unpack_from("6f", draw.read(start)) == (RIGHT, BOTTOM, LEFT, BOTTOM, LEFT, TOP)
    assert buffer["Buffer Pitch"] == 8
    assert (buffer.get("Buffer Size") or buffer["End Address"] + 1 - start) == 24

    header, *positions = draw["3DSTATE_VERTEX_ELEMENTS"]["Element"]
    assert len(positions) == (2 if draw.verx10 < 60 else 1)
    controls = [f"Component {component} Control" for component in range(4)]
    assert [header[control] for control in controls] == ["STORE_0"] * 4
    for position in positions:
        assert_fields(position, {
            "Valid": 1, "Source Element Format": surface_format("R32G32_FLOAT"),
            **dict(zip(controls, ["STORE_SRC"] * 2 + ["STORE_0", "STORE_1_FP"]))
        })

    assert draw["3DSTATE_VF_STATISTICS"]["Statistics Enable"]
    assert_fields(draw["3DPRIMITIVE"], {
        "Primitive Topology Type": "RECTLIST", "Vertex Access Type": "SEQUENTIAL",
        "Vertex Count Per Instance": 3, "Instance Count": 1, "Start Vertex Location": 0})


@pytest.mark.parametrize("platform", DRAWING)
def test_draw_writes_the_target(draw):
    pointers = draw["3DSTATE_BINDING_TABLE_POINTERS" + ("_PS" if draw.verx10 >= 70 else "")]
    assert_fields(draw.surface(pointers["Pointer to PS Binding Table"]), {
        "Surface Type": "SURFTYPE_2D", "Surface Format": surface_format("R8G8B8A8_UNORM"),
        "Width": WIDTH - 1, "Height": HEIGHT - 1, "Surface Pitch": 4 * WIDTH - 1,
        "Surface Base Address": draw.target})
    assert_fields(draw["3DSTATE_DRAWING_RECTANGLE" + ("_FAST" if draw.verx10 >= 200 else "")], {
        "Clipped Drawing Rectangle X Max": WIDTH - 1,
        "Clipped Drawing Rectangle Y Max": HEIGHT - 1})
    assert_fields(draw["3DSTATE_DEPTH_BUFFER"],
                  {"Surface Type": "SURFTYPE_NULL", "Surface Format": "D32_FLOAT"})


def test_ironlake_unit_states_fit_the_urb_fences(build):
    draw = genxml.workloads(build)["ilk", "draw"]
    pointers, fences = draw["3DSTATE_PIPELINED_POINTERS"], draw["URB_FENCE"]
    vs, sf = (draw.state(f"{unit}_STATE", pointers[f"Pointer to {unit} State"])
              for unit in ("VS", "SF"))
    colour = draw.state("COLOR_CALC_STATE", pointers["Pointer to Color Calc State"])

    def rows(unit):
        return unit["Number of URB Entries"] * (unit["URB Entry Allocation Size"] + 1)

    assert 4 * rows(vs) == fences["VS Fence"] == fences["GS Fence"] == fences["CLIP Fence"]
    assert rows(sf) == fences["SF Fence"] - fences["CLIP Fence"]
    assert sf["Cull Mode"] == "NONE"
    assert not any(map(switched_on, (pointers, vs, sf, colour)))
    assert switched_on(draw.pixel_stage()) == {
        "16 Pixel Dispatch Enable", "Thread Dispatch Enable", "Early Depth Test Enable",
        "Statistics Enable"}
    assert draw.state("CC_VIEWPORT", colour["CC Viewport State Pointer"])["Maximum Depth"] == 1


@pytest.mark.parametrize("platform", DRAWING[1:])
def test_draw_enables_the_pixel_shader_and_nothing_else(draw):
    stage = re.compile("3DSTATE_(.S|TE|STREAMOUT|CLIP|SF|RASTER|SBE|WM.*|PS_.*)")
    stages = [packet for packet in draw.packets if stage.fullmatch(packet.name)]
    expected = {"Statistics Enable",
                "Kernel 0 Enable" if draw.verx10 >= 200 else "16 Pixel Dispatch Enable"}
    if draw.verx10 < 80:
        expected.add("Thread Dispatch Enable")
        assert draw["3DSTATE_SF"]["Cull Mode"] == "NONE"
    else:
        assert draw["3DSTATE_RASTER"]["Cull Mode"] == "NONE"
        assert draw["3DSTATE_PS_EXTRA"]["Pixel Shader Valid"]
        assert draw["3DSTATE_PS_BLEND"]["Has Writeable RT"]
    assert set().union(*map(switched_on, stages)) == expected
    assert draw["3DSTATE_WM"]["Statistics Enable"]
    assert draw["3DSTATE_SAMPLE_MASK"]["Sample Mask"] == 1


@pytest.mark.parametrize("platform", DRAWING[1:])
def test_draw_points_at_state_that_changes_no_pixel(draw):
    pointers = {name: value for packet in draw.packets if "POINTERS" in packet.name
                for name, value in packet.items()}
    blend = pointers.get("Blend State Pointer") or pointers["Pointer to BLEND_STATE"]
    (entry,) = draw.state("BLEND_STATE", blend, dwords=3 if draw.verx10 >= 80 else 2)["Entry"]
    assert {name for name, value in entry.items() if value} == {
        "Pre-Blend Color Clamp Enable", "Post-Blend Color Clamp Enable", "Color Clamp Range"}
    assert not any(draw.state("COLOR_CALC_STATE", pointers["Color Calc State Pointer"]).values())
    viewport = pointers.get("CC Viewport Pointer") or pointers["Pointer to CC_VIEWPORT"]
    assert draw.state("CC_VIEWPORT", viewport) == {"Minimum Depth": 0, "Maximum Depth": 1}
    if draw.verx10 < 80:
        tests = draw.state("DEPTH_STENCIL_STATE", pointers["Pointer to DEPTH_STENCIL_STATE"])
        assert not switched_on(tests)


@pytest.mark.parametrize("platform", DISPATCHING)
def test_dispatch_runs_its_groups(dispatch):
    descriptor = dispatch.descriptor()
    assert descriptor["Number of Threads in GPGPU Thread Group"] == GROUP_THREADS
    walker = dispatch.walker()
    if dispatch.verx10 >= 125:
        assert_fields(walker, {"Local X Maximum": 16 * GROUP_THREADS - 1, "Execution Mask": 0xffff})
    else:
        assert_fields(walker, {"Thread Width Counter Maximum": GROUP_THREADS - 1,
                               "Right Execution Mask": 0xffff})
    assert walker["SIMD Size"] == ("SIMT16" if dispatch.verx10 >= 200 else "SIMD16")
    assert_fields(walker, {"Thread Group ID X Dimension": GROUPS,
                           "Thread Group ID Y Dimension": 1, "Thread Group ID Z Dimension": 1})

    surface = dispatch.surface(descriptor["Binding Table Pointer"])
    pitch = 1 if dispatch.verx10 >= 200 else 16
    assert_fields(surface, {"Surface Type": "SURFTYPE_BUFFER", "Surface Pitch": pitch - 1,
                            "Surface Base Address": dispatch.target})
    assert surface["Height"] << 7 | surface["Width"] == GROUPS * 16 // pitch - 1
    assert selections(dispatch) == (["3D", "GPGPU", "3D"] if dispatch.verx10 < 200 else [])


@pytest.mark.parametrize("platform", ["dg2", "mtl", "lnl", "bmg", "ptl"])
def test_a_compute_engine_is_sent_nothing_of_the_3d_pipeline(build, platform):
    dispatch = genxml.workloads(build)[platform, "async-dispatch"]
    assert selections(dispatch) == (["GPGPU", "GPGPU"] if dispatch.verx10 < 200 else [])
    flags = set().union(*(
        {name for name, value in packet.items() if value} for packet in dispatch.packets
        if packet.name == "PIPE_CONTROL"))
    assert not flags & {"Stall At Pixel Scoreboard", "Render Target Cache Flush Enable",
                        "Depth Cache Flush Enable", "Depth Stall Enable"}
    assert dispatch.walker()["Thread Group ID X Dimension"] == GROUPS


# As in include/gct/workload/scene.h: what each variant switches on, beyond the plain draw.
TRIANGLES = {"Enable", "Clip Enable", "Guardband Clip Test Enable", "Viewport XY Clip Test Enable",
             "Viewport Transform Enable", "Viewport Z Near Clip Test Enable",
             "Viewport Z Far Clip Test Enable"}
VARIANTS = {
    "geometry-1": TRIANGLES,
    "geometry-2": TRIANGLES | {"Early Cull Enable"},
    "geometry-5": TRIANGLES | {"SO Function Enable", "SO Statistics Enable"},
    "pixels-1": {"Color Buffer Blend Enable"},
    "pixels-2": set(),
    "pixels-4": {"Depth Test Enable"},
    "pixels-6": {"Alpha Test Enable"},
}


@pytest.mark.parametrize("platform", ["skl", "tgl", "mtl", "lnl", "ptl"])
def test_a_scene_switches_on_what_it_is_about(build, platform):
    def features(name):
        return set().union(*map(switched_on, genxml.workloads(build)[platform, name].packets))

    not_everywhere = {"SIMD8 Dispatch Enable", "SO Buffer Enable", "Stream Offset Write Enable"}
    assert {name: features(name) - features("draw") - not_everywhere
            for name in VARIANTS} == VARIANTS


def test_haswell_culls_alike_in_both_stages_and_streams_from_the_start(build):
    scenes = [genxml.workloads(build)["hsw", f"geometry-{fate}"] for fate in range(1, 6)]
    for stage in "3DSTATE_CLIP", "3DSTATE_SF":
        assert [scene[stage]["Cull Mode"] for scene in scenes] == [
            "NONE", "FRONT", "FRONT", "NONE", "NONE"]
    assert all(scene["3DSTATE_CLIP"]["Viewport Z Clip Test Enable"] for scene in scenes)
    streamed = scenes[-1]
    assert streamed["3DSTATE_STREAMOUT"]["SO Buffer Enable [0]"]
    load = streamed["MI_LOAD_REGISTER_IMM"]
    assert streamed.gen.registers[load["Register Offset"]] == "SO_WRITE_OFFSET0"
    assert load["Data DWord"] == 0


def test_haswell_is_told_when_pixels_may_die_or_get_a_depth(build):
    stages = [genxml.workloads(build)["hsw", f"pixels-{fate}"]["3DSTATE_WM"]
              for fate in range(3, 7)]
    assert [stage["Pixel Shader Kills Pixel"] for stage in stages] == [True, False, False, True]
    assert [stage["Pixel Shader Computed Depth Mode"] for stage in stages] == [
        "PSCDEPTH_OFF", "PSCDEPTH_OFF", "PSCDEPTH_ON", "PSCDEPTH_OFF"]


@pytest.mark.parametrize("platform", DISPATCHING)
def test_statistics_come_from_the_registers_of_those_names(build, platform):
    workload = genxml.workloads(build)[platform, "statistics"]
    stores = {packet["Memory Address"] - workload.target: packet["Register Address"]
              for packet in workload.packets if packet.name == "MI_STORE_REGISTER_MEM"}
    assert all(stores[at + 4] == stores[at] + 4 for at in range(0, 80, 8))
    assert [workload.gen.registers.get(stores[at]) for at in range(0, 80, 8)] == [
        "IA_VERTICES_COUNT", "IA_PRIMITIVES_COUNT", "VS_INVOCATION_COUNT", "HS_INVOCATION_COUNT",
        "DS_INVOCATION_COUNT", "GS_INVOCATION_COUNT", "GS_PRIMITIVES_COUNT", "PS_INVOCATION_COUNT",
        None,  # genxml does not list PS_DEPTH_COUNT.
        "CS_INVOCATION_COUNT"]


@pytest.mark.parametrize("platform", DRAWING)
def test_copy_covers_the_image(build, platform):
    """Only Ironlake's file has a blit of this kind, so later ones are first brought to its form."""
    copy = genxml.workloads(build)[platform, "copy"]
    dwords = list(struct.unpack(f"{len(copy.batch) // 4}I", copy.batch))
    if copy.verx10 >= 80:
        assert dwords.pop(9) == dwords.pop(5) == 0  # The addresses' high halves.
        dwords[0] -= 2
    if copy.verx10 >= 125:
        fast_copy, source_copy = 0x42 << 22, 0x53 << 22 | 3 << 20
        xe2_uncached = 3 << 20 if copy.verx10 >= 200 else 0
        dwords[0] ^= fast_copy ^ source_copy
        tile_types = 3 << 30
        dwords[1] ^= tile_types ^ xe2_uncached ^ 0xcc << 16
        dwords[6] ^= xe2_uncached

    blit, *rest = genxml.generation(50).packets(struct.pack(f"{len(dwords)}I", *dwords))
    assert blit.name == "XY_SRC_COPY_BLT"
    assert [packet.name for packet in rest] == (["MI_FLUSH"] if platform == "ilk" else [])
    assert_fields(blit, {
        "Color Depth": "32 bit", "32bpp Byte Mask": 3, "Raster Operation": 0xcc,
        "Destination X2 Coordinate": WIDTH, "Destination Y2 Coordinate": HEIGHT,
        "Destination Pitch": 4 * WIDTH, "Source Pitch": 4 * WIDTH,
        "Destination Base Address": copy.target, "Source Base Address": copy.source})
