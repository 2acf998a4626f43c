# SPDX-License-Identifier: GPL-2.0
"""Reads the lab's INI files. configparser has no repeated keys, and no inheritance."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from lab.host.messages import LabError, listing
from lab.host.text import read_users_text

HEADER = re.compile(r"\[(\.?[A-Za-z0-9][A-Za-z0-9_+-]*)\]\s*(#.*)?")
# A no-break space comes with text that is copied from a web page.
BLANKS = " \t\xa0"
BOOLEANS = {**dict.fromkeys(["yes", "true", "on", "1"], True),
            **dict.fromkeys(["no", "false", "off", "0", ""], False)}
# The guest's shell knows its own comments, and verdict/patterns.py those of patterns.
KEEP_COMMENTS = "run", "log", "no-log", "log-count", "warn"


def without_comment(key: str, value: str) -> str:
    """A comment starts at a # after a blank, outside double quotes."""
    if key in KEEP_COMMENTS:
        return value
    # These have values such as #address-cells and "# CONFIG_SMP is not set".
    if key == "dtb-edit" or (key == "option" and value.startswith("#")):
        return re.split(r"[ \t]#[ \t]", value)[0].rstrip(BLANKS)
    for match in re.finditer(r'"[^"]*("|$)|(?P<comment>(^|[ \t])#)', value):
        if match["comment"]:
            return value[:match.start()].rstrip(BLANKS)
    return value


def count(what: str, text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,5}", text):
        raise LabError(f"{what} needs a whole number above 0, not '{text}'")
    return int(text)


@dataclasses.dataclass
class Section:
    name: str
    file: Path
    settings: list[tuple[str, str]] = dataclasses.field(default_factory=list)
    parents: list[str] = dataclasses.field(default_factory=list)
    has_parents_for_base: bool = False


class Table:
    """The sections of one kind, whose keys are the fields of a record."""

    def __init__(self, record: type[Any], base: str, bases: Sequence[str]) -> None:
        self.kind = record.__name__.lower()
        self.base, self.bases = base, bases
        self.forms = {field.name.replace("_", "-"): str(field.type)
                      for field in dataclasses.fields(record) if field.name != "name"}
        self.sections: dict[str, Section] = {}

    @property
    def names(self) -> list[str]:
        """Leaves out the templates."""
        return [name for name in self.sections if not name.startswith(".")]

    def read(self, files: Iterable[Path]) -> None:
        for file in files:
            section = None
            for number, line in enumerate(read_users_text(file), 1):
                try:
                    section = self._read_line(file, section, line.strip(BLANKS))
                except LabError as error:
                    raise LabError(f"{file}:{number}: {error}") from None

    def _read_line(self, file: Path, section: Section | None, line: str) -> Section | None:
        if header := HEADER.fullmatch(line):
            if earlier := self.sections.get(header[1]):
                raise LabError(f"{self.kind} {header[1]} is already defined in {earlier.file}")
            section = self.sections[header[1]] = Section(header[1], file)
        elif line and not line.startswith("#"):
            if not section or "=" not in line:
                raise LabError(f"expected a [section], or 'key = value' inside one: {line}")
            key, _, value = line.partition("=")
            self._read_setting(section, key.strip(BLANKS), value.strip(BLANKS))
        return section

    def _read_setting(self, section: Section, key: str, value: str) -> None:
        key, _, base = key.lower().partition("@")
        if key != "like" and key not in self.forms:
            raise LabError(f"unknown key '{key}'", listing("Valid", ["like", *self.forms]))
        if base and base not in self.bases:
            raise LabError(f"unknown base '{base}'", listing("Valid", self.bases))
        value = without_comment(key, value)
        if self.forms.get(key) == "bool" and value.lower() not in BOOLEANS:
            raise LabError(f"{key} must be yes or no, not '{value}'")
        if base and base != self.base:
            return
        if key != "like":
            section.settings.append((key, value))
            return
        # The like lines for one base replace the general ones above them.
        if base and not section.has_parents_for_base:
            section.parents, section.has_parents_for_base = [], True
        section.parents += value.split()

    def lineage(self, name: str, heirs: Sequence[str] = ()) -> list[Section]:
        """Returns the sections that this one is like, in the order in which they apply, and it."""
        if name not in self.sections:
            raise LabError(f"unknown {self.kind} '{name}'", listing("Valid", self.names))
        if name in heirs:
            raise LabError(f"{self.kind} {name} inherits from itself through 'like'")
        section = self.sections[name]
        return [ancestor for parent in section.parents
                for ancestor in self.lineage(parent, [*heirs, name])] + [section]

    def fields(self, name: str) -> dict[str, Any]:
        """Returns the section's values as arguments for its record."""
        fields: dict[str, Any] = {}
        for section in self.lineage(name):
            for key, text in section.settings:
                field, form = key.replace("-", "_"), self.forms[key]
                if form in ("Lines", "Words"):
                    more = re.findall(".+" if form == "Lines" else "[^ \t]+", text)
                    fields[field] = (*fields.get(field, ()), *more)
                # A variant of a quick kernel is another build.
                elif not text or (key == "quick" and section.name != name):
                    fields.pop(field, None)
                else:
                    fields[field] = BOOLEANS[text.lower()] if form == "bool" else text
        return {field: count(f"{name}: {field}", value) if self.forms.get(field) == "int" else value
                for field, value in fields.items()}
