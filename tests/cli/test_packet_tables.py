"""
The tables of lib/intel/packets against Mesa's genxml, both ways: what a generation has in our
tables is where genxml puts it, and what it lacks there, genxml lacks too.
"""

import collections

import genxml
import tables
from genxml import DWORD

IRONLAKE = {50}
FROM_GEN6 = {60, 70, 75, 80, 90, 100, 110, 120, 125, 126, 127, 200, 300, 350, 351}


def between(first, last):
    return {verx10 for verx10 in IRONLAKE | FROM_GEN6 if first <= verx10 <= last}


# Where we differ on purpose: (packet, part) for these generations. Each must really differ.
DEPARTURES = {
    "Ironlake's file leaves out what Mesa wrote by hand there": {
        (name, "presence"): IRONLAKE for name in (
            "MI_NOOP", "MI_ARB_CHECK", "MI_BATCH_BUFFER_END", "MI_BATCH_BUFFER_START",
            "BINDING_TABLE_STATE")},
    "Mesa takes no snapshots before gen7; test_batch_decoder.py reads these": {
        ("MI_REPORT_PERF_COUNT", "presence"): between(50, 60)},
    "genxml has only Ironlake's blit; test_workload_genxml.py brings the others to its form": {
        ("XY_SRC_COPY_BLT", "presence"): between(60, 120),
        ("XY_FAST_COPY_BLT", "presence"): between(90, 351)},
    "before gen9 every engine sees an edit of its batch, so no loop polls": {
        ("MI_CONDITIONAL_BATCH_BUFFER_END", "presence"): between(60, 80)},
    "genxml's size is for storing a dword, and we store a qword": {
        ("MI_STORE_DATA_IMM", "dwords"): FROM_GEN6},
    "genxml has these for each of four streams, and we have one entry for the first": {
        ("3DSTATE_SO_DECL_LIST", name): between(70, 351)
        for name in ("Component Mask", "Register Index", "dwords")},
    "the xe driver's own flush still sets these": {
        ("PIPE_CONTROL", "DC Flush Enable"): between(200, 351),
        ("PIPE_CONTROL", "Tile Cache Flush Enable"): between(200, 351)},
}

KINDS = {"address": "address", "offset": "address", "mbo": "ones"}
Place = collections.namedtuple("Place", "low high kind stride count")


def places(gen, element, base=0, stride=0, count=0):
    """Each field with its name, those of inner structures and groups included."""
    for child in element:
        if child.tag == "group":
            yield from places(gen, child, base + genxml.group_start(child),
                              int(child.get("size")), int(child.get("count")))
            continue
        low, high = (base + bit for bit in genxml.span(child))
        kind = child.get("type")
        if kind in gen.structs:
            yield from places(gen, gen.structs[kind], low, stride, count)
        else:
            yield (child.get("name", "Must Be One"),
                   Place(low, high, KINDS.get(kind, "number"), stride, count))


def as_one_list(found):
    """genxml writes a list's first entry apart from the rest where one entry is required."""
    first, last = found[0], found[-1]
    if len(found) == 2 and last.stride and not first.stride:
        return [first._replace(stride=last.stride)]
    return found


def their_description(gen, element, field_names, is_list):
    by_name = collections.defaultdict(list)
    for name, place in places(gen, element):
        by_name[name].append(place)
    parts = {name: as_one_list(by_name[name]) for name in field_names & by_name.keys()}

    parts["dwords"] = int(element.get("length", 0))
    if is_list:
        entry = element.find("group[@count='0']")
        parts["entry_dwords"] = int(entry.get("size")) // DWORD
        if all(len(by_name[name]) < 2 for name in field_names):  # No entry stands apart.
            parts["dwords"] = genxml.group_start(entry) // DWORD + parts["entry_dwords"]
    if element.tag == "instruction":
        parts["opcode"] = gen.opcode(element)[1]
    return parts


def our_description(row):
    parts = {"dwords": row["dwords"]}
    if row["entry_dwords"]:
        parts["entry_dwords"] = row["entry_dwords"]
    if not row["is_structure"]:
        parts["opcode"] = row["opcode"]
    for name, *place in row["fields"]:
        parts.setdefault(name, []).append(Place(*place))
    return parts


def differences(rows):
    """What we and genxml have, by packet, part and generation."""
    ours = {(row["packet"], row["verx10"]): our_description(row) for row in rows}
    assert len(ours) == len(rows), "a generation has two rows for one packet"
    field_names = collections.defaultdict(lambda: {"Must Be One"})
    for row in rows:
        field_names[row["packet"]].update(field[0] for field in row["fields"])

    found = {}
    for verx10 in {row["verx10"] for row in rows}:
        gen = genxml.generation(verx10)
        for name, fields in field_names.items():
            element, mine = gen.commands.get(name, gen.structs.get(name)), ours.get((name, verx10))
            if (element is None) != (mine is None):
                found[name, "presence", verx10] = (mine is not None, element is not None)
            elif mine:
                theirs = their_description(gen, element, fields, "entry_dwords" in mine)
                found.update({(name, part, verx10): (mine.get(part), theirs.get(part))
                              for part in mine.keys() | theirs.keys()
                              if mine.get(part) != theirs.get(part)})
    return found


def test_the_tables_agree_with_genxml(build):
    found = differences(tables.rows(build, "packet"))
    on_purpose = {(*key, verx10) for group in DEPARTURES.values()
                  for key, generations in group.items() for verx10 in generations}
    assert [f"{key}: we have {mine}, genxml has {theirs}"
            for key, (mine, theirs) in sorted(found.items()) if key not in on_purpose] == []
    assert on_purpose - found.keys() == set()


def test_a_moved_or_forgotten_field_is_noticed(build):
    def damaged(row):
        if (row["packet"], row["verx10"]) != ("3DSTATE_PS", 200):
            return row
        (name, low, high, *rest), _, *others = row["fields"]
        return {**row, "fields": [[name, low + 1, high, *rest], *others]}

    rows = tables.rows(build, "packet")
    assert differences(list(map(damaged, rows))).keys() - differences(rows).keys() == {
        ("3DSTATE_PS", "Kernel Start Pointer 0", 200),
        ("3DSTATE_PS", "Binding Table Entry Count", 200)}
