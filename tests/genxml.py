"""Reads batches with the packet descriptions of Mesa's genxml, and nothing of ours."""

import base64
import functools
import json
import struct
import subprocess
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
DWORD = 32
OPCODE_FROM_BIT = 16


class Malformed(Exception):
    pass


@functools.cache
def mesa_source():
    script = ROOT / "scripts" / "fetch-mesa"
    return Path(subprocess.check_output([script], text=True).strip())


def bits(value, start, end):
    return value >> start & (1 << end - start + 1) - 1


class Record(dict):
    """A packet or a structure: its fields by name. Groups are lists."""

    def __init__(self, name):
        super().__init__()
        self.name = name


class Generation:
    def __init__(self, verx10):
        number = min(verx10, 125) if verx10 % 10 else verx10 // 10
        root = ElementTree.parse(mesa_source() / f"src/intel/genxml/gen{number}.xml").getroot()
        self.structs = {element.get("name"): element for element in root.findall("struct")}
        self.enums = {element.get("name"): element for element in root.findall("enum")}
        self.registers = {int(element.get("num"), 0): element.get("name")
                          for element in root.findall("register")}
        self.instructions = [(*self._opcode(element), element)
                             for element in root.findall("instruction")]

    @staticmethod
    def _opcode(element):
        mask = value = 0
        for field in element.findall("field"):
            start, end = int(field.get("start")), int(field.get("end"))
            if field.get("default") and OPCODE_FROM_BIT <= start < DWORD:
                mask |= bits(-1, start, end) << start
                value |= int(field.get("default"), 0) << start
        return mask, value

    def _value(self, field, raw, start):
        kind = field.get("type")
        if kind == "float":
            return struct.unpack("f", struct.pack("I", raw))[0]
        if kind in ("address", "offset"):
            return raw << start % DWORD
        for choice in self.enums.get(kind, field).findall("value"):
            if int(choice.get("value"), 0) == raw:
                return Named(raw, choice.get("name"))
        return raw

    def _read(self, element, data, size, base, record):
        """Fills `record`, and returns the mask of the bits that belong to a field."""
        covered = 0
        for child in element:
            start = base + int(child.get("start"))
            if child.tag == "group":
                covered |= self._read_group(child, data, size, start, record)
                continue
            end, name, kind = base + int(child.get("end")), child.get("name"), child.get("type")
            if kind in self.structs:
                record[name] = Record(kind)
                covered |= self._read(self.structs[kind], data, size, start, record[name])
                continue
            raw = bits(data, start, end)
            if kind == "mbo" and raw != bits(-1, start, end):
                raise Malformed(f"{record.name}: bit {start} must be one")
            if child.get("nonzero") and not raw:
                raise Malformed(f"{record.name}: {name} must not be zero")
            covered |= bits(-1, start, end) << start
            record[name] = self._value(child, raw, start)
        return covered

    def _read_group(self, group, data, size, start, record):
        step = int(group.get("size"))
        covered, lists = 0, {}
        for index in range(int(group.get("count")) or (size - start) // step):
            item = Record(record.name)
            covered |= self._read(group, data, size, start + index * step, item)
            for name, value in item.items():
                lists.setdefault(name, []).append(value)
        record.update(lists)
        return covered

    def _decode(self, element, data):
        record = Record(element.get("name"))
        number = int.from_bytes(data, "little")
        stray = number & ~self._read(element, number, len(data) * 8, 0, record)
        if stray:
            dword, bit = divmod(stray.bit_length() - 1, DWORD)
            raise Malformed(f"{record.name}: bit {bit} of dword {dword} is in no field")
        return record

    def structure(self, name, data, dwords=None):
        element = self.structs[name]
        return self._decode(element, data[:4 * (dwords or int(element.get("length")))])

    def _instruction(self, header, engine):
        for mask, value, element in self.instructions:
            if header & mask == value and engine in element.get("engine", engine).split("|"):
                return element
        raise Malformed(f"no {engine} packet starts with {header:#010x}")

    @staticmethod
    def _length(element, header):
        field = element.find("field[@name='DWord Length']")
        if field is None:
            return int(element.get("length"))
        dwords = bits(header, 0, int(field.get("end"))) + int(element.get("bias"))
        repeated = element.find("group[@count='0']")
        if repeated is None:
            right = dwords == int(element.get("length"))
        else:
            right = (dwords * DWORD - int(repeated.get("start"))) % int(repeated.get("size")) == 0
        if not right:
            raise Malformed(f"{element.get('name')} cannot have {dwords} dwords")
        return dwords

    def dwords(self, header):
        """The length of the render packet that starts with `header`."""
        return self._length(self._instruction(header, "render"), header)

    def packets(self, batch, engine="render"):
        """Raises Malformed for a wrong opcode or length, or a bit outside every field."""
        records = []
        while batch:
            header = int.from_bytes(batch[:4], "little")
            element = self._instruction(header, engine)
            size = 4 * self._length(element, header)
            if size > len(batch):
                raise Malformed(f"{element.get('name')} is cut off")
            records.append(self._decode(element, batch[:size]))
            batch = batch[size:]
        return records


class Named(int):
    """A number that also equals the name that genxml gives it."""

    def __new__(cls, value, name):
        self = super().__new__(cls, value)
        self.name = name
        return self

    def __eq__(self, other):
        return other == self.name or int(self) == other

    __hash__ = int.__hash__

    def __repr__(self):
        return self.name


generation = functools.cache(Generation)


class Workload:
    """One line of dump-workloads."""

    def __init__(self, line):
        dump = json.loads(line)
        self.platform, self.name, self.verx10 = dump["platform"], dump["workload"], dump["verx10"]
        self.target, self.source = dump["target"], dump["source"]
        self.batch = base64.b64decode(dump["batch"])
        self.memory = {int(at): base64.b64decode(data) for at, data in dump["memory"].items()}

    @property
    def gen(self):
        return generation(self.verx10)

    @functools.cached_property
    def packets(self):
        return self.gen.packets(self.batch)

    def __getitem__(self, name):
        """The last packet of that name."""
        return {packet.name: packet for packet in self.packets}[name]

    def read(self, address):
        """The bytes from `address` to the end of its buffer's first page."""
        for start, data in self.memory.items():
            if start <= address < start + len(data):
                return data[address - start:]
        raise Malformed(f"{address:#x} is in none of the batch's buffers")

    def based(self, base, offset):
        packet = self["STATE_BASE_ADDRESS"]
        assert packet[f"{base} Base Address Modify Enable"]
        return self.read(packet[f"{base} Base Address"] + offset)

    def state(self, name, offset, dwords=None):
        base = "General State" if self.verx10 < 60 else "Dynamic State"
        return self.gen.structure(name, self.based(base, offset), dwords)

    def surface(self, binding_table):
        if self.verx10 >= 125:
            pool = self["3DSTATE_BINDING_TABLE_POOL_ALLOC"]["Binding Table Pool Base Address"]
            table = self.read(pool + binding_table)
        else:
            table = self.based("Surface State", binding_table)
        offset = int.from_bytes(table[:4], "little")
        return self.gen.structure("RENDER_SURFACE_STATE", self.based("Surface State", offset))

    def descriptor(self):
        if self.verx10 >= 125:
            return self["COMPUTE_WALKER"]["Interface Descriptor"]
        load = self["MEDIA_INTERFACE_DESCRIPTOR_LOAD"]
        return self.state("INTERFACE_DESCRIPTOR_DATA",
                          load["Interface Descriptor Data Start Address"],
                          load["Interface Descriptor Total Length"] // 4)

    def pixel_stage(self):
        if self.verx10 < 60:
            return self.state("WM_STATE", self["3DSTATE_PIPELINED_POINTERS"]["Pointer to WM State"])
        return self["3DSTATE_WM" if self.verx10 < 70 else "3DSTATE_PS"]


@functools.cache
def workloads(build):
    """Every workload, by platform and name."""
    lines = subprocess.check_output([build / "tests/unit/workload/dump-workloads"], text=True)
    return {(each.platform, each.name): each for each in map(Workload, lines.splitlines())}
