"""Edit rules that put one bug into a driver's source."""

import configparser
import re
from dataclasses import dataclass
from pathlib import Path


class RuleError(Exception):
    """A rule is malformed, or no longer applies."""


@dataclass(frozen=True)
class Edit:
    file: str
    scope: str
    old: str
    new: str

    def apply(self, source: str) -> str:
        """Replaces `old`, spaced in any way, which must stand once in the definition `scope`."""
        pattern = re.compile(r"\s+".join(map(re.escape, self.old.split())))
        if self.scope.isdecimal():
            return self.apply_at_line(source, pattern)
        definition = rf"^(?:\w[^\n(;=]*[ *])?{self.scope}\b[^;{{]*\{{\n.*?^\}}"
        bodies = list(re.finditer(definition, source, re.MULTILINE | re.DOTALL))
        if len(bodies) != 1:
            raise RuleError(f"{self.scope} is defined {len(bodies)} times, not once")
        places = list(pattern.finditer(source, *bodies[0].span()))
        if len(places) != 1:
            raise RuleError(f"'{self.old}' stands {len(places)} times in {self.scope}, not once")
        return source[:places[0].start()] + self.new + source[places[0].end():]

    def apply_at_line(self, source: str, pattern: re.Pattern[str]) -> str:
        rest = "".join(source.splitlines(keepends=True)[int(self.scope) - 1:]).lstrip(" \t")
        place = pattern.match(source, len(source) - len(rest))
        if not place:
            raise RuleError(f"line {self.scope} does not begin with '{self.old}'")
        return source[:place.start()] + self.new + source[place.end():]


@dataclass(frozen=True)
class Mutant:
    name: str
    driver: str
    gpu: str
    fix: str
    survives: str
    edits: tuple[Edit, ...]
    binaries: tuple[str, ...] = ()  # To run in this order; none for the whole suite.
    mends: tuple[str, ...] = ()  # The tests that pass with these edits, which are then a fix.
    options: tuple[str, ...] = ()  # For scripts/run-guest, without which a fix's bug does not show.
    is_long: bool = False  # Its tests run only with --long.

    def apply(self, tree: Path) -> dict[Path, str]:
        """The new text of each file in `tree` that the bug touches. Nothing is written."""
        texts: dict[Path, str] = {}
        for edit in self.edits:
            path = tree / edit.file
            try:
                texts[path] = edit.apply(texts.get(path) or path.read_text())
            except (RuleError, FileNotFoundError) as error:
                raise RuleError(f"{self.name} no longer applies to {edit.file}: {error}") from None
        return texts


def parse_edit(line: str, usual_file: str) -> Edit:
    parts = re.fullmatch(r"(\w+)(?:\s+in\s+([^\s:]+))?\s*:\s*(\S.*?)\s*=>\s*(.*)", line)
    if not parts:
        raise RuleError(f"'{line}' is not 'DEFINITION [in FILE]: OLD => NEW'")
    scope, file, old, new = parts.groups()
    return Edit(file or usual_file, scope, old, new)


def parse_mutant(rule: configparser.SectionProxy, kernel: str) -> Mutant:
    for key in ("driver", "file", "gpu", "edits"):
        if not any(rule[name] for name in rule if name.partition("-")[0] == key):
            raise RuleError(f"'{key}' is missing")
    lines = rule.get(f"edits-{kernel}", rule.get("edits", "")).splitlines()
    edits = tuple(parse_edit(line, rule["file"]) for line in lines if line)
    binaries, mends, options = (tuple(rule.get(key, "").split())
                                for key in ("binaries", "mends", "options"))
    return Mutant(rule.name, rule["driver"].lower(), rule["gpu"].lower(), rule.get("fix", ""),
                  " ".join(rule.get("survives", "").split()), edits,
                  binaries, mends, options, rule.get("long", "").lower() == "yes")


def read_rules(path: Path, kernel: str = "") -> list[Mutant]:
    """The mutants of a series of Linux. Any other kernel is taken for the newest."""
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(path.read_text(encoding="utf-8-sig"), str(path))
    except (configparser.Error, UnicodeError) as error:
        raise RuleError(f"{path}: {error}") from None
    mutants = []
    for name in parser.sections():
        try:
            mutants.append(parse_mutant(parser[name], kernel))
        except RuleError as error:
            raise RuleError(f"{path}: [{name}]: {error}") from None
    return [mutant for mutant in mutants if mutant.edits]
