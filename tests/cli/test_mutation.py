"""The edit rules of scripts/mutants."""

import json
import subprocess

import pytest

from lib import gcov, generation
from lib.mutation import RuleError, read_rules

SOURCE = """\
static int check(int value);

static int
check(int value)
{
\tif (value >
\t    LIMIT)
\t\treturn -EINVAL;
\treturn value < 0 ? -EINVAL : 0;
}

static int recheck(int value)
{
\treturn value > LIMIT;
}

static const struct ops fops = {
\t.check = check,
};
"""

RULE = "[bug]\ndriver = i915\nfile = perf.c\ngpu = skl\nedits = {}\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "rules.ini").write_bytes(text.encode())
        return read_rules(tmp_path / "rules.ini")

    return read_text


@pytest.fixture
def tree(tmp_path):
    for name in ("perf.c", "other.c"):
        (tmp_path / name).write_text(SOURCE)
    return tmp_path


def test_edits_ignore_spacing_and_stay_within_their_definition(read, tree):
    [mutant] = read(RULE.format("\n  check: value > LIMIT => false\n  fops: .check = check, =>"))
    edited = SOURCE.replace("value >\n\t    LIMIT", "false").replace(".check = check,", "")
    assert mutant.apply(tree) == {tree / "perf.c": edited}


def test_an_edit_can_name_another_file(read, tree):
    [mutant] = read(RULE.format("recheck in other.c: LIMIT; => 0;"))
    assert mutant.apply(tree) == {tree / "other.c": SOURCE.replace("LIMIT;", "0;")}


@pytest.mark.parametrize("edit, cause", [
    ("gone: value => 0", "gone is defined 0 times"),
    ("recheck: -EINVAL => 0", "'-EINVAL' stands 0 times in recheck"),
    ("check: -EINVAL => 0", "'-EINVAL' stands 2 times in check"),
])
def test_a_rule_that_no_longer_applies_is_an_error(read, tree, edit, cause):
    [mutant] = read(RULE.format(edit))
    with pytest.raises(RuleError, match=f"bug no longer applies to perf.c: {cause}"):
        mutant.apply(tree)


@pytest.mark.parametrize("text, cause", [
    (RULE.format("check: LIMIT -> 0"), r"\[bug\]: .* is not 'DEFINITION.*: OLD => NEW'"),
    (RULE.format(""), r"\[bug\]: 'edits' is missing"),
    (RULE.format("check: LIMIT => 0") * 2, "line +6.*'bug' already exists"),
])
def test_a_malformed_rule_is_named_with_its_file(read, text, cause):
    with pytest.raises(RuleError, match=f"rules.ini.*{cause}"):
        read(text)


def test_a_series_can_have_edits_of_its_own_or_none(tmp_path):
    rules = tmp_path / "rules.ini"
    rules.write_text(RULE.format("check: a => b\nedits-6.12 = check: c => d\nedits-6.1 ="))
    assert {kernel: [mutant.edits[0].old for mutant in read_rules(rules, kernel)]
            for kernel in ("7", "6.12", "6.1", "host")} \
        == {"7": ["a"], "6.12": ["c"], "6.1": [], "host": ["a"]}


def test_a_file_saved_on_windows_gives_the_same_rules(read):
    clean = RULE.format("check: LIMIT => 0")
    assert read("\ufeff" + clean.replace("gpu = skl", "GPU=SKL ").replace("\n", "\r\n\r\n")) \
        == read(clean)


def test_the_projects_rules_are_well_formed_and_have_distinct_names(root):
    names = [mutant.name for file in root.glob("tests/mutants/*.ini")
             for mutant in read_rules(file)]
    assert names and len(names) == len(set(names))


FUNCTION = """\
static const int table[] = { 1, 2 };

static int open_unit(struct unit *unit, u32 size)
{
\tstruct unit *other = unit->next;
\tint ret;

\t/* if (1) return 2; */
\tif (size > 0x10 && (unit->flags & BIT(3))) {
\t\tdrm_dbg(unit->drm, "size %d; too large\\n", 5);
\t\tgoto fail;
\t}
\tfor_each_engine(engine, unit)
\t\tenable(engine,
\t\t       true);
\tret = size ?
\t\tfirst(unit) :
\t\tsecond(unit);
\tswitch (size) {
\tcase 9:
\t\tbreak;
\t}
fail:
\treturn -EINVAL;
}
"""


def changed_lines(read, tree, site):
    (tree / "perf.c").write_text(FUNCTION)
    [mutant] = read(RULE.format(site.edit))
    before = {" ".join(line.split()) for line in FUNCTION.splitlines()}
    after = (" ".join(line.split()) for line in mutant.apply(tree)[tree / "perf.c"].splitlines())
    return [line for line in after if line not in before]


def test_each_generated_mutant_is_a_rule_that_changes_one_place(read, tree):
    assert [(site.kind, site.line, *changed_lines(read, tree, site))
            for site in generation.sites(FUNCTION)] == [
        ("drop", 11, ";"),
        ("drop", 14, ";"),
        ("drop", 16, ";"),
        ("drop", 21, ";"),
        ("flip", 9, "if (!(size > 0x10 && (unit->flags & BIT(3)))) {"),
        ("constant", 9, "if (size > 0x11 && (unit->flags & BIT(3))) {"),
        ("constant", 9, "if (size > 0x10 && (unit->flags & BIT(4))) {"),
        ("constant", 15, "false);"),
        ("constant", 24, "return -EPERM;"),
    ]


def test_a_rule_for_a_line_that_has_moved_is_an_error(read, tree):
    (tree / "perf.c").write_text("\n" + FUNCTION)
    [mutant] = read(RULE.format("11: goto fail; => ;"))
    with pytest.raises(RuleError, match="line 11 does not begin with 'goto fail;'"):
        mutant.apply(tree)


def gcov_report(*counts):
    lines = [{"line_number": 7 + i, "count": count, "function_name": "open",
              "branches": [{"count": count}, {"count": 0}]} for i, count in enumerate(counts)]
    return json.dumps({"files": [{"file": "/src/xe_oa.c", "lines": lines},
                                 {"file": "/src/list.h", "lines": [lines[0] | {"count": 1}]}]})


def test_a_line_is_covered_if_any_machine_ran_it_and_headers_do_not_count():
    coverage = gcov.parse(gcov_report(0, 3, 0), "xe_oa.c")
    coverage.add(gcov.parse(gcov_report(0, 0, 1), "xe_oa.c"))
    assert coverage.lines == {7: False, 8: True, 9: True}
    assert [branch for branch, taken in coverage.branches.items() if taken] == [(8, 0), (9, 0)]


def test_each_fix_names_tests_that_exist(root, build):
    listed = subprocess.check_output([build / "gct", "list"], text=True).split()
    for kernel in ("7", "6.12", "6.1", "debug"):
        for fix in read_rules(root / "tests/fixes.ini", kernel):
            assert fix.mends and {f"igt@{test}" for test in fix.mends} <= set(listed), fix.name
