"""Reads and writes metric XML for the tests."""

import functools
import xml.etree.ElementTree as ElementTree

UUID = "12345678-90ab-4cde-8f01-234567890abc"


@functools.cache
def sets_in(folder):
    files = sorted(folder.glob("*.xml"))
    assert files
    return [element for file in files for element in ElementTree.parse(file).getroot()]


def counter(equation="1", symbol="X", data_type="uint64", more=""):
    return f'<counter symbol_name="{symbol}" data_type="{data_type}" equation="{equation}" {more}/>'


def block(kind="NOA", address="0x9888", availability=""):
    return (
        f'<register_config type="{kind}" availability="{availability}">'
        f'<register address="{address}" value="0x1"/></register_config>'
    )


def metric_set(*lines, symbol="S", chipset="SKLGT3", uuid=UUID, more=""):
    head = f'<set symbol_name="{symbol}" chipset="{chipset}" hw_config_guid="{uuid}" {more}>'
    return "\n".join([head, *lines, block("OA", "0x2740") + "</set>"])


def document(*sets):
    """The first set is on line 2, and its first line on line 3."""
    return "\n".join(["<metrics>", *sets, "</metrics>\n"])
