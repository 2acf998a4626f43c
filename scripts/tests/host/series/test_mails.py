# SPDX-License-Identifier: GPL-2.0
# groups: maintainer slow
"""scripts/mails gives addressed mails that hold the series, and only reads the tree."""

import email
import email.utils
import re

import pytest

from lab import ROOT
from mock_series import fails, snapshot, succeeds

MAILS = ROOT / "scripts/mails"


def write_mails(tree, directory, *options):
    tree.go_to("base")
    before = snapshot(tree)
    succeeds(MAILS, "--signoff", *options, tree, directory)
    assert snapshot(tree) == before
    return directory


@pytest.fixture(scope="module")
def mails(real_tree, tmp_path_factory):
    """The whole series, with the cover letter first."""
    directory = write_mails(real_tree, tmp_path_factory.mktemp("whole") / "my mails")
    return sorted(directory.glob("*.eml"))


@pytest.fixture(scope="module")
def threads(real_tree, tmp_path_factory):
    return write_mails(real_tree, tmp_path_factory.mktemp("threads"),
                       "--group", "switch", "--group", "stmmac", "--group", "arm")


def header(file, name):
    return email.message_from_string(file.read_text())[name]


def test_each_is_addressed_and_signed_by_the_sender(lab, mails):
    _, author = email.utils.parseaddr(header(lab.series.patches()[0], "From"))
    assert len(mails) == len(lab.series.patches()) + 1
    for text in (mail.read_text() for mail in mails):
        assert "linux-arm-kernel@lists.infradead.org" in text
        assert re.search("^Signed-off-by: .*<test@example.org>", text, re.M)
        assert author not in text


def test_the_first_is_the_cover_letter_and_names_the_base(lab, real_tree, mails):
    ours, sent = lab.series.call('series_subject "$series_cover"; series_subject "$1"', mails[0])
    assert sent == ours
    assert f"\nbase-commit: {real_tree.git('rev-parse', 'base')}" in mails[0].read_text()


def test_they_pass_checkpatch(lab, mails):
    # checkpatch asks about every new file. That of 6.x also warns about "Assisted-by: LLM".
    ignored = "FILE_PATH_CHANGES" + (",BAD_SIGN_OFF" if lab.base.startswith("6.") else "")
    source = lab.sources.stock.source
    for mail in mails[1:4]:
        succeeds(source / "scripts/checkpatch.pl", f"--root={source}", "--strict", "--quiet",
                 "--ignore", ignored, feed=mail.read_text())


def test_they_give_the_tree_of_git_am(real_tree, mails):
    with real_tree.being_patched():
        real_tree.git("am", *mails[1:])


@pytest.mark.parametrize("group, subject", [
    ("switch", r"\[PATCH 0/\d+\] sched:"),
    ("stmmac", r"\[PATCH net-next 0/\d+\] net:"),
    ("arm", r"\[PATCH 0+/\d+\] ARM: spectre:"),
])
def test_a_group_is_a_thread_of_its_own(lab, threads, group, subject):
    cover, *patches = sorted(threads.glob(f"{group}/*.eml"))
    assert re.match(subject, header(cover, "Subject"))
    assert [header(patch, "In-Reply-To") for patch in patches] == (
        [header(cover, "Message-Id")] * len(lab.series.patches(group)))
    assert "\nOrigin\n" in cover.read_text()
    assert not re.search(r"^[0-9]\. ", cover.read_text(), re.M)


def test_refusals_leave_nothing_and_lose_nothing(real_tree, tmp_path):
    (tmp_path / "earlier.eml").write_text("mine")
    before = snapshot(tmp_path)
    real_tree.go_to("patched")
    assert "Valid: ibpb" in fails(MAILS, "--group", "pmu", real_tree, tmp_path / "out")
    assert "applying the series failed" in fails(MAILS, real_tree, tmp_path / "out")
    assert "not an empty directory" in fails(MAILS, real_tree, tmp_path)
    assert snapshot(tmp_path) == before
