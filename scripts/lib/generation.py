"""Every mutant that three rules make of the functions in a file of kernel C."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

COMMENT_OR_TEXT = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
                             r"|^[ \t]*#(?:\\\n|[^\n])*", re.DOTALL | re.MULTILINE)
BODY = re.compile(r"^\{\n.*?^\}", re.DOTALL | re.MULTILINE)
# These only log or assert, so no test could tell.
REMARK = re.compile(r"\b(?:(?:drm|dev|xe_gt)_(?:dbg|err|warn|notice|info)\w*|DRM_DEBUG\w*|"
                    r"\w*assert\w*|\w*BUG_ON|MISSING_CASE)\(|(?<=\t)\w*WARN\w*\(")
STATEMENT = re.compile(r"(?:[;{}):]|\belse)\s*\n\t+(?=[\w*(+-])")
KEYWORD = re.compile(r"(?:if|else|for|while|do|switch|case|default|return|fallthrough)\b")
DECLARATION = re.compile(r"(?!goto\b)\w+\s+[*\w]|(?:typeof|DEFINE_\w+|DECLARE_\w+|guard|CLASS)\(")
CONDITION = re.compile(r"\b(?:if|while) \(")
# These numbers are names.
LABEL = re.compile(r"\bcase \d+|_WA\([^()]*\)")
CONSTANT = re.compile(r"(?<![\w.])(?:(0x[0-9a-fA-F]+|\d+)([uUlL]*)|true|false|-E[A-Z0-9]+)(?!\w)")


@dataclass(frozen=True)
class Change:
    kind: str
    start: int
    end: int
    new: str


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def closing(code: str, opening: int) -> int:
    """The place just past the parenthesis that matches the one at `opening`."""
    depth = 0
    for place in range(opening, len(code)):
        depth += {"(": 1, ")": -1}.get(code[place], 0)
        if not depth:
            return place + 1
    return len(code)


def bare_code(source: str) -> str:
    """`source` with spaces for all that is not to be mutated."""
    code = COMMENT_OR_TEXT.sub(lambda found: blank(found[0]), source)
    while remark := REMARK.search(code):
        end = closing(code, remark.end() - 1)
        code = code[:remark.start()] + blank(code[remark.start():end]) + code[end:]
    return code


def is_statement(text: str) -> bool:
    """Not the head of a loop macro, a label, or the rest of a line above."""
    if KEYWORD.match(text) or DECLARATION.match(text) or re.match(r"\w+:", text):
        return False
    return text.count("(") == text.count(")") and not re.search(r"[{}]|\)\s*\n\t+\w", text)


def dropped_statements(code: str, body: re.Match[str]) -> Iterator[Change]:
    for lead in STATEMENT.finditer(code, *body.span()):
        start, end = lead.end(), code.index(";", lead.end())
        is_operand = code.count("(", body.start(), start) != code.count(")", body.start(), start)
        follows_question = "?" in code[code.rfind(";", 0, start):start] and lead[0][0] == ":"
        if is_statement(code[start:end]) and not is_operand and not follows_question:
            yield Change("drop", start, end + 1, ";")


def flipped_conditions(code: str, body: re.Match[str]) -> Iterator[Change]:
    for head in CONDITION.finditer(code, *body.span()):
        start = head.end() - 1
        yield Change("flip", start, closing(code, start), "(!{})")


def changed_constants(code: str, body: re.Match[str]) -> Iterator[Change]:
    others = {"true": "false", "false": "true", "-EPERM": "-EINVAL"}
    for constant in CONSTANT.finditer(LABEL.sub(lambda label: blank(label[0]), code), *body.span()):
        if digits := constant[1]:
            base = 16 if "x" in digits else 8 if digits[0] == "0" else 10
            new = format(int(digits, base) + 1, "#x" if base == 16 else "d") + constant[2]
        else:
            new = others.get(constant[0], "-EPERM")
        yield Change("constant", *constant.span(), new)


@dataclass(frozen=True)
class Site:
    kind: str
    line: int
    column: int
    edit: str  # As a rule of mutation.py has it.


def site_of(source: str, change: Change) -> Site:
    line_start = source.rfind("\n", 0, change.start) + 1
    line = source.count("\n", 0, change.start) + 1
    lead, old = source[line_start:change.start], source[change.start:change.end]
    edit = f"{line}: {lead}{old} => {lead}{change.new.format(old)}"
    return Site(change.kind, line, len(lead) + 1, " ".join(edit.split()))


def sites(source: str) -> list[Site]:
    code = bare_code(source)
    return [site_of(source, change) for body in BODY.finditer(code)
            for rule in (dropped_statements, flipped_conditions, changed_constants)
            for change in rule(code, body)]
