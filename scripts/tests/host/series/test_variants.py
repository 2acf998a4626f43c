# SPDX-License-Identifier: GPL-2.0
"""On mock trees: the series on a release or a base that it was not exported from."""

import re
import shutil

import pytest

from mock_series import Repo, fails, run, snapshot, succeeds


def older_tree(mock):
    """Its line 30 differs, and so the second patch does not apply."""
    mock.fresh_tree(mock.base).replace("kernel/core.c", "30", "old 30")
    mock.tree.set_release("6.12.0")
    mock.tree.commit("Linux 6.12.0")
    return mock.tree


def export_old_variant(mock):
    patches = "".join(mock.patch(number).read_text() for number in range(1, 5))
    older_tree(mock).git("am", feed=patches.replace("\n-30\n+", "\n-old 30\n+old "))
    succeeds(mock.script("export"), "--variant", "old", mock.tree)


def variants(mock):
    files = mock.project.path.glob("patches/variants/*/*")
    return sorted(f"{file.parent.name}/{file.name[:4]}" for file in files)


def applied_lines(mock, *options):
    succeeds(mock.script("apply"), *options, mock.tree)
    return mock.tree.lines("kernel/core.c") + mock.tree.lines("drivers/net.c")


def answer(mock, *options):
    """Returns what scripts/apply says, whatever its status. The tree must stay as it was."""
    before = snapshot(mock.tree)
    output = run(mock.script("apply"), *options, mock.tree).stdout
    assert snapshot(mock.tree) == before
    return output


def test_check_accepts_a_tree_that_fits(mock):
    assert "All 4 patches fit" in answer(mock, "--check")


def test_a_blobless_sparse_clone(mock):
    clone = Repo(mock.work / "sparse")
    mock.tree.git("config", "uploadpack.allowFilter", "true")
    succeeds("git", "clone", "--filter=blob:none", "--sparse", mock.tree.path.as_uri(), clone)
    succeeds(mock.script("package"), "--tree", clone.copy(mock.work / "too"), mock.work / "out")
    succeeds(mock.script("apply"), clone)
    clone.git("diff", "--exit-code", "HEAD")
    assert clone.tree_id() == mock.patched.tree_id()
    assert not (clone / "kernel").exists()


def test_the_groups_that_fit_are_named_with_a_command_that_works(mock):
    tree, advice = older_tree(mock), "These groups fit: net."
    assert advice in answer(mock, "--check")
    assert advice in fails(mock.script("package"), "--tree", tree, mock.work / "out")
    tree.shell(re.search(".*--group net.*", answer(mock))[0])
    assert "twenty" in tree.lines("drivers/net.c")


def test_reject_keeps_an_earlier_rej_file(mock):
    older_tree(mock).write("kernel/core.c.rej", "mine\n")
    assert "in the way" in answer(mock, "--reject")


def test_rejects_are_mended_and_become_a_variant(mock):
    tree = older_tree(mock)
    assert "kernel/core.c.rej" in fails(mock.script("apply"), "--reject", tree)
    assert "+thirty" in tree.lines("kernel/core.c.rej")
    tree.replace("kernel/core.c", "old 30", "old thirty")
    tree.shell("rm kernel/core.c.rej; git add -u; git am --continue")
    succeeds(mock.script("apply"), "--continue", tree)
    tree.git("fetch", mock.patched)
    assert tree.git("diff", "--name-only", "FETCH_HEAD").split() == ["Makefile", "kernel/core.c"]
    succeeds(mock.script("export"), "--variant", "old", tree)
    assert variants(mock) == ["old/0002"]
    assert "already patched" in answer(mock)


def mended_tree(mock):
    """Its second patch is mended, in a file that the series does not touch too."""
    tree = older_tree(mock)
    tree.git("tag", "vendor")
    fails(mock.script("apply"), "--reject", tree)
    tree.replace("kernel/core.c", "old 30", "old thirty")
    tree.write("README", "mended\n")
    tree.shell("rm kernel/core.c.rej; git add -u; git am --continue")
    return tree


@pytest.mark.parametrize("options, paths", [([], ["."]), (["--group", "net"], ["drivers"])])
def test_a_mended_tree_is_packaged_from_its_commits(mock, options, paths):
    tree, out = mended_tree(mock), mock.work / "out"
    assert "It lacks 0003" in fails(mock.script("package"), "--tree", tree, out)
    succeeds(mock.script("apply"), "--continue", tree)
    tree.git("tag", "mended")
    tree.git("commit", "--allow-empty", "-m", "A later fix")
    before = snapshot(tree)
    output = succeeds(mock.script("package"), *options, "--tree", tree, out)
    assert re.search("left out:\n[0-9a-f]+ A later fix\nWrote", output)
    assert re.findall("Differs from .*: (....)", output) == ([] if options else ["0002"])
    assert snapshot(tree) == before
    tree.git("reset", "--hard", "vendor")
    tree.git("am", *sorted(out.glob("buildroot/patches/linux/*")))
    assert tree.git("diff", "vendor") == tree.git("diff", "vendor", "mended", *paths)


def test_a_mend_that_is_not_folded_in_is_not_left_out_in_silence(mock):
    tree = mended_tree(mock)
    succeeds(mock.script("apply"), "--continue", tree)
    tree.write("README", "mended again\n")
    assert "uncommitted" in fails(mock.script("package"), "--tree", tree, mock.work / "out")
    tree.git("commit", "-a", "--fixup", "HEAD~2")
    assert "not folded in" in fails(mock.script("package"), "--tree", tree, mock.work / "out")


def test_a_variant_is_chosen_by_content_and_packaged_without_offset(mock):
    export_old_variant(mock)
    tree, tarball = older_tree(mock), mock.work / "linux.tar"
    tree.shell("sed -i '1i a vendor moved every line' kernel/core.c")
    tree.set_release("6.12.99")
    tree.commit("Linux 6.12.99")
    succeeds("tar", "-cf", tarball, "-C", mock.work, tree.path.name)
    for source, output in (tree, mock.work / "for-tree"), (tarball, mock.work / "for-tarball"):
        succeeds(mock.script("package"), "--tree", source, output)
        built = tree.copy(mock.work / "built")
        log = built.shell('cat "$OUT"/buildroot/patches/linux/* | patch -F0 -p1', OUT=output)
        assert "offset" not in log
        assert "old thirty" in built.lines("kernel/core.c")
    assert "old thirty" in applied_lines(mock)


@pytest.mark.parametrize("options, message, line", [
    ("--release 6.12.10", "Using patches/variants/old/", "+old thirty"),
    ("--release 6.12.9", "fit both 6.12.8 and 6.12.10", "+old thirty"),
    ("--release 6.12.100", "not tried", "+thirty"),
    ("", "Wrote 4 patches", "+thirty"),
    ("--release 6.12.15", "--tree", None),
    ("--release 6.12.7", "--tree", None),
])
def test_package_goes_by_the_record(mock, options, message, line):
    export_old_variant(mock)
    variant, output = f"old/{mock.patch(2).name[5:]}", mock.work / "out"
    mock.project.write("patches/releases",
                       f"6.12.8 no {variant}\n6.12.10 no {variant}\n6.12.20 yes\n")
    assert message in (succeeds if line else fails)(
        mock.script("package"), *options.split(), output)
    found = [line in file.read_text().splitlines() for file in output.rglob("0002-*")]
    assert found == ([True, True] if line else [])


def test_a_variant_with_a_condition_wins_only_where_that_holds(mock):
    export = mock.script("export"), "--variant", "needy", mock.tree
    mock.tree.write("README", "changed\n")
    mock.tree.commit("Linux without what the last patch needs")
    succeeds(mock.script("apply"), mock.tree)
    mock.tree.replace("drivers/net.c", "twenty", "twenty, by hand")
    mock.tree.git("commit", "-a", "--amend", "--no-edit")
    assert "--when" in fails(*export)
    assert not variants(mock)
    succeeds(*export, "--when", "HEAD", "README lacks old")
    succeeds(*export)
    mock.tree.git("reset", "--hard", "HEAD~4")
    assert "twenty, by hand" in applied_lines(mock)
    mock.fresh_tree(mock.base)
    assert "twenty" in applied_lines(mock)


def test_export_does_not_orphan_a_variant(mock):
    export_old_variant(mock)
    mock.fresh_tree(mock.patched).git(
        "rebase", "-i", "base", GIT_SEQUENCE_EDITOR="sed -i '2a exec git commit --amend -m other'")
    assert "has a new subject" in fails(mock.script("export"), mock.tree)


def test_variants_follow_the_numbers_of_their_patches(mock):
    export_old_variant(mock)
    mock.fresh_tree(mock.patched).git(
        "rebase", "-i", "base",
        GIT_SEQUENCE_EDITOR="sed -i '1a exec echo more >README; git commit -qam more'")
    succeeds(mock.script("export"), mock.tree)
    assert variants(mock) == ["old/0003"]
    assert "[PATCH 3/5]" in (mock.project / "patches/variants/old" / mock.patch(3).name).read_text()
    older_tree(mock)
    assert "old thirty" in applied_lines(mock)


def test_a_hunk_does_not_land_in_another_function(mock):
    body = "".join(f"\tstep({number});\n" for number in range(1, 12))
    shutil.rmtree(mock.project / "patches")
    mock.tree.write("kernel/core.c", "".join(f"int {name}(void)\n{{\n{body}}}\n"
                                             for name in ("first", "second")))
    mock.tree.commit("Twins")
    mock.tree.shell("sed -i 21s/step/changed/ kernel/core.c; git commit -am 'Change the second'")
    succeeds(mock.script("export"), "--base", "HEAD^", "--group", "core=HEAD", mock.tree)
    mock.tree.shell("git reset --hard HEAD^; sed -i 20s/step/fixed/ kernel/core.c")
    mock.tree.commit("A stable fix in the second function")
    mock.tree.git("apply", "--check", mock.patch(1))  # git would put it into the first.
    assert "a hunk for second matches only elsewhere" in answer(mock)
    assert "landed in first" in fails(mock.script("apply"), "--reject", mock.tree)


def test_a_second_base(mock):
    mock.tree.set_release("9.1.1")
    mock.tree.commit("Linux 9.1")
    assert "is Linux 9.1, but" in answer(mock)

    before = snapshot(mock.project)
    (mock.project / "patches/9.1").mkdir()
    mock.tree.replace("kernel/core.c", "10", "10 newer")
    mock.tree.commit_patch("core: spell ten")
    succeeds(mock.script("export"), "--base", "HEAD^", "--group", "newer=HEAD", mock.tree)
    series = mock.project / "patches/9.1/series"
    assert "PATCH 0/1" in series.with_name("cover-letter.txt").read_text()
    assert "For Linux 9.1" in series.read_text()
    assert before.items() < snapshot(mock.project).items()

    mock.tree.git("reset", "--hard", "HEAD^")
    assert "Valid: newer" in answer(mock, "--group", "core")
    series.write_text("# Warning: it is new\n" + series.read_text())
    assert "Warning: it is new" in answer(mock, "--check")
    assert "10 newer" in applied_lines(mock, "--group", "newer")
    mock.fresh_tree(mock.base)
    assert "10 ten" in applied_lines(mock)


def with_group_arm(project):
    """The first patch becomes a group that core includes."""
    project.shell(r"sed -i -e 's/group: core/group: arm/' patches/series patches/*/series"
                  r" -e '/^0002/i # group: core\n# includes: arm'")


def test_an_included_group_applies_alone_and_the_rest_can_follow(bases):
    with_group_arm(bases.project)
    tree = bases.fresh_tree(bases.base)
    assert "All 3 patches fit" in answer(bases, "--check", "--group", "core")
    assert "thirty" not in applied_lines(bases, "--group", "arm")
    assert "already patched" in answer(bases, "--group", "arm")
    applied_lines(bases, "--group", "core")
    assert tree.tree_id() == bases.patched.git("rev-parse", "HEAD~^{tree}")
    tree = bases.fresh_tree(bases.base)
    tree.replace("kernel/core.c", "30", "another 30")
    tree.commit("A vendor's change")
    assert "These groups fit: net arm." in answer(bases)
    tree = bases.fresh_tree(bases.base)
    tree.replace("drivers/net.c", "20", "another 20")
    tree.commit("A vendor's change")
    applied_lines(bases, "--group", "arm")
    assert "These groups fit: core." in answer(bases)


@pytest.mark.parametrize("line, used", [("9", ""), ("9 newer", "patches/9.1/0001")])
def test_on_another_version_the_group_arm_is_chosen_by_content(bases, line, used):
    with_group_arm(bases.project)
    bases.project.shell("sed -i 's/^ 9$/& newer/' patches/9.1/0001-*")
    # A change to this file would stop nearly every version.
    name = "Documentation/admin-guide/kernel-parameters.txt"
    with bases.patch(1).open("a") as patch:
        patch.write(f"diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n"
                    "@@ -1 +1 @@\n-a\n+b\n")
    tree = bases.fresh_tree(bases.base)
    tree.set_release("7.0.1")
    tree.replace("kernel/core.c", "9", line)
    tree.commit("Linux 7.0")
    for options in [], ["--group", "core"], ["--group", "arm", "--group", "net"]:
        assert "is Linux 7.0, but" in answer(bases, *options)
    succeeds(bases.script("package"), "--group", "arm", "--tree", tree, bases.work / "out")
    assert list(bases.work.glob("out/openwrt/patches-7.0/901-*"))
    output = succeeds(bases.script("apply"), "--group", "arm", tree)
    assert "Linux 7.0 is untested" in output
    assert "".join(re.findall("^Using (.*/0001)", output, re.M)) == used
    assert "10 ten" in tree.lines("kernel/core.c")
