# SPDX-License-Identifier: GPL-2.0
"""Scenario files and config fragments as users write and save them, and the released names."""

import pytest

from lab.build import config
from lab.host.messages import LabError
from lab.lab import Lab
from lab.tables.catalog import TESTS, Catalog

BASES = Lab().series.all_bases


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.ini").write_bytes(text.encode(encoding))
        catalog = Catalog("6.12", [*BASES, "9.1"])
        catalog.scenarios.read([tmp_path / "mine.ini"])
        return catalog.scenario("a")

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_editor_gives_the_same_scenario(load, encoding, end):
    text = "# café\n\n[a]\nboard = x86\ngroups = one".replace("\n", end)
    assert load(text, encoding=encoding) == load("[a]\nboard = x86\ngroups = one\n")


@pytest.mark.parametrize("text", [
    "[a] # why\nBoard =\xa0x86 #why\n  groups = one\t# why",
    "[.b]\ngroups = one\n[.c]\nboard = x86\n[a]\nlike = .b\nlike = .c",
    "[.b]\ngroups = two\n[a]\nlike = .b\nlike@6.12 =\nboard = x86\ngroups = one",
    "[.b]\nboard = max\nreport = x\n[a]\nlike = .b\nboard = x86\nreport =\ngroups = one",
    "[a]\nboard = x86\ngroups@6.12 = one\ngroups@9.1 = two\nicount = Off",
])
def test_spellings_of_one_scenario(load, text):
    assert load(text) == load("[a]\nboard = x86\ngroups = one\n")


@pytest.mark.parametrize("line, field, value", [
    ('cmdline = a="b # c" d#e # why', "cmdline", ('a="b # c" d#e',)),
    ("cmdline = # why", "cmdline", ()),
    ("run = echo a # the shell's", "run", ("echo a # the shell's",)),
    ("dtb-edit = /cpus #address-cells 1 # why", "dtb_edit", ("/cpus #address-cells 1",)),
    ("icount = True", "icount", True),
    ("qemu = -m 64\nqemu = -S", "qemu", ("-m", "64", "-S")),
])
def test_values(load, line, field, value):
    assert getattr(load(f"[a]\nboard = x86\n{line}"), field) == value


@pytest.mark.parametrize("text, message", [
    ("[a]\nbord = x86", "mine.ini:2: unknown key 'bord'\n  Valid: like board"),
    ("[a]\nboard x86", r"mine.ini:2: expected a \[section\]"),
    ("board = x86", r"mine.ini:1: expected a \[section\]"),
    ("[a]\nboard = z80", "unknown board 'z80'\n  Valid: cortex-a7"),
    ("[a]", "names no board"),
    ("[a]\nboard = max\nkernel = x86", "the kernel x86 is not for max"),
    ("[a]\nboard@5.4 = x86", "unknown base '5.4'"),
    ("[a]\n[a]", "already defined in"),
    ("[a]\nlike = b\n[b]\nlike = a", "inherits from itself"),
    ("[a]\nicount = maybe", "mine.ini:2: icount must be yes or no, not 'maybe'"),
    ("[a]\nboard = x86\nsmp = 2x", "smp needs a whole number above 0, not '2x'"),
    ("[a]\nboard = x86\n\0", "is not text"),
])
def test_a_bad_file_is_refused_by_cause(load, text, message):
    with pytest.raises(LabError, match=message):
        load(text)


def test_a_variant_of_a_quick_kernel_is_not_quick(lab):
    assert lab.catalog.kernel("arm").quick and not lab.catalog.kernel("arm-debug").quick


@pytest.mark.parametrize("base", BASES)
def test_every_released_name_and_key_loads(tmp_path, base):
    sections, kind = [], ""
    for word in (TESTS / "fixtures/released-names").read_text().partition("scenarios:")[2].split():
        if word.endswith(":"):
            kind = word[:-1]
        else:
            sections.append({"": f"like = {word}", "boards": f"board = {word}"}.get(
                kind, f"board = {kind}\nkernel = {word}"))
    (tmp_path / "mine.ini").write_text("".join(
        f"[user-{number}]\n{section}\n" for number, section in enumerate(sections)))
    catalog = Catalog(base, BASES)
    catalog.read_test_scenarios()
    catalog.scenarios.read([tmp_path / "mine.ini", TESTS / "fixtures/released.ini"])
    assert len([catalog.scenario(f"user-{number}") for number in range(len(sections))]) > 300
    assert catalog.scenario("every-key").log_count[-1] == "1 ^Booting"


def test_a_users_scenario_inherits_a_baseline(tmp_path):
    (tmp_path / "mine.ini").write_text("[mine]\nlike = pmr-count\n[alone]\nlike = .pmr-loads\n")
    catalog = Catalog(BASES[0], BASES)
    catalog.read_test_scenarios()
    catalog.scenarios.read([tmp_path / "mine.ini"])
    assert [catalog.recorded_as(name) for name in ("mine", "alone")] == ["pmr-count", "alone"]


@pytest.mark.parametrize("text, encoding", [
    ('CONFIG_A=y\r\n# Why\r\n\r\nCONFIG_B="a # b"\r\n# CONFIG_C is not set', "utf-8-sig"),
    ('CONFIG_C=y\r CONFIG_A=y  # why\rCONFIG_B="a # b" # why\rCONFIG_C=n\r', "utf-16"),
    ('CONFIG_A=y\nCONFIG_B="a # b"\n# CONFIG_C is not set # why', "utf-8"),
])
def test_fragments(tmp_path, text, encoding):
    (tmp_path / "mine.cfg").write_bytes(text.encode(encoding))
    assert config.as_lines(config.parse(config.read_fragment(tmp_path / "mine.cfg"))) == [
        "CONFIG_A=y", 'CONFIG_B="a # b"', "# CONFIG_C is not set"]


def test_a_fragments_bad_line_is_named(tmp_path):
    (tmp_path / "mine.cfg").write_text("# Fine\nSMP=y\n")
    with pytest.raises(LabError, match="mine.cfg:2: not a config line: SMP=y"):
        config.read_fragment(tmp_path / "mine.cfg")


def test_what_kconfig_dropped_is_named():
    wanted = {"CONFIG_A": "y", "CONFIG_B": "n", "CONFIG_C": "4", "CONFIG_D": "n"}
    assert config.dropped(wanted, {"CONFIG_B": "y", "CONFIG_C": "4"}) == [
        "CONFIG_A=y", "CONFIG_B=n (it is CONFIG_B=y)"]
