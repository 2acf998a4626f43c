# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""Each output of scripts/package works with its build system's commands. No such system runs."""

import os
import re
from pathlib import Path

import pytest

from lab import ROOT
from lab.build import config
from lab.host import packages
from mock_series import Repo, succeeds

PACKAGE = ROOT / "scripts/package"


@pytest.fixture(scope="module")
def out(lab, tmp_path_factory):
    directory = tmp_path_factory.mktemp("package") / "a board's $files"
    succeeds(PACKAGE, "--base", lab.base, directory)
    return Repo(directory)


def check_with_patch(tree, options, files):
    with tree.being_patched():
        for file in files:
            succeeds("patch", "-p1", *options.split(), "-i", file, cwd=tree)
        if "--no-backup-if-mismatch" not in options:
            tree.shell("find . -name '*.orig' -delete")


def test_buildroot_patches(real_tree, out):
    check_with_patch(real_tree, "-F0 -g0 --no-backup-if-mismatch -t -N",
                     sorted(out.path.glob("buildroot/patches/linux/*.patch")))


def test_openwrt_patches(lab, real_tree, out):
    check_with_patch(real_tree, "-f",
                     sorted(out.path.glob(f"openwrt/patches-{lab.base}/[0-9][0-9][0-9]-*.patch")))


def test_yocto_patches_with_plain_inherit_kernel(real_tree, out):
    names = re.findall('^SRC_URI:append = " file://(.*)"$',
                       (out / "yocto/ibpb-series.inc").read_text(), re.M)
    check_with_patch(real_tree, "-F0 --no-backup-if-mismatch", [out / "yocto" / n for n in names])


def test_yocto_patches_with_kernel_yocto(real_tree, out):
    with real_tree.being_patched():
        for verb, name in map(str.split, out.lines("yocto/ibpb-series.scc")):
            assert verb == "patch"
            assert "Upstream-Status: Pending" in out.lines(f"yocto/{name}")
            real_tree.git("am", out / "yocto" / name)
    assert "Upstream-Status" not in real_tree.git("log", "base..")


def build_ibpbctl(tree, work, makefile, commands, **variables):
    """Runs these commands of a package's makefile, which install into root/."""
    build = Repo(work)
    for included in "rules.mk", "kernel.mk", "package.mk":
        build.write(included, "")
    build.write("ibpbctl.mk", makefile.read_text())
    build.write("Makefile", "\n\t".join([f"include ibpbctl.mk\n{work}/stamp:", *commands]))
    (work / "linux").symlink_to(tree)
    tree.go_to("patched")
    succeeds("make", cwd=work, LINUX_DIR=work / "linux", **variables)
    assert "ibpbctl run" in succeeds(work / "root/usr/bin/ibpbctl", "--help")
    tree.check_is_patched()


def test_buildroot_installs_ibpbctl_with_its_units_disabled(real_tree, out, tmp_path):
    steps = "BUILD_CMDS", "INSTALL_TARGET_CMDS", "INSTALL_INIT_SYSTEMD"
    build_ibpbctl(real_tree, tmp_path, out / "buildroot/package/ibpbctl/ibpbctl.mk",
                  [f"$(IBPBCTL_{step})" for step in steps],
                  TARGET_DIR=tmp_path / "root", INSTALL="install")
    for name in ("lib/systemd/system/ibpb.service", "lib/systemd/system/ibpb-shielded.service",
                 "share/ibpbctl/systemd/no-domain.conf"):
        assert (tmp_path / "root/usr" / name).is_file()
    [preset] = tmp_path.glob("root/usr/lib/systemd/system-preset/*")
    assert "disable ibpb.service" in preset.read_text().splitlines()


def test_openwrt_builds_ibpbctl_with_musl(lab, real_tree, out, tmp_path):
    packages.need(lab.cache, "musl-tools")
    # Debian's build of musl does not search the kernel's headers.
    machine = succeeds("gcc", "-dumpmachine").strip()
    build_ibpbctl(real_tree, tmp_path, out / "openwrt/package/ibpbctl/Makefile",
                  ["$(Build/Compile)", "$(call Package/ibpbctl/install,root)"],
                  TOPDIR=".", INCLUDE_DIR=".", PKG_BUILD_DIR=tmp_path, INSTALL_DIR="install -d",
                  INSTALL_BIN="install", TARGET_CC="musl-gcc", TARGET_CFLAGS="-Werror",
                  TARGET_CPPFLAGS=f"-idirafter /usr/include -idirafter /usr/include/{machine}")


def test_yocto_installs_the_units_as_plain_files_with_a_preset(real_tree, out, tmp_path):
    """The class systemd adds a script that stops a package's units when it is upgraded."""
    recipe = (out / "yocto/ibpbctl.bb").read_text()
    assert not re.search("^inherit.* systemd|^pkg_", recipe, re.M)
    options = " ".join(re.findall(r'^EXTRA_OEMAKE \+?= "(.*)"', recipe, re.M))
    [units] = re.findall("^INSTALL_UNITS = .*'systemd', '(.*?)'", recipe, re.M)
    build_ibpbctl(real_tree, tmp_path, Path(os.devnull),
                  [f"make {options} {goals}" for goals in re.findall("oe_runmake(.*)", recipe)],
                  S=tmp_path / "linux", B=tmp_path, D=tmp_path / "root", INSTALL_UNITS=units,
                  bindir="/usr/bin", mandir="/man", datadir="/data", systemd_unitdir="/lib/systemd")
    assert sorted(file.name for file in tmp_path.glob("root/lib/systemd/*/*")) == [
        "50-ibpbctl.preset", "ibpb-shielded.service", "ibpb.service"]
    assert "disable ibpb.service" in Repo(tmp_path).lines(
        "root/lib/systemd/system-preset/50-ibpbctl.preset")


def test_yocto_has_a_feature_for_each_recipe(out):
    recipes = list(ROOT.glob("configs/recipe-*.cfg"))
    assert recipes
    for recipe in recipes:
        assert out.lines(f"yocto/{recipe.stem}.scc") == [f"kconf non-hardware {recipe.name}"]
        assert (out / "yocto" / recipe.name).read_text() == recipe.read_text()


def test_openwrt_config_answers_each_new_question(lab, out):
    patches = "".join(patch.read_text() for patch in lab.series.patches())
    asked = re.findall(r'^\+config (\w+)\n(?:\+\t.*\n)*?\+\t(?:bool|tristate) "', patches, re.M)
    answered = re.findall(r"CONFIG_(\w+)", (out / f"openwrt/config-{lab.base}").read_text())
    assert asked and sorted(set(asked)) == sorted(answered)


@pytest.mark.parametrize("recipe", [file.name for file in ROOT.glob("configs/recipe-*.cfg")])
def test_a_recipe_leaves_one_default_mode_in_openwrts_config(lab, out, recipe):
    options = config.parse(out.lines(f"openwrt/config-{lab.base}") + out.lines(f"openwrt/{recipe}"))
    assert [value for name, value in options.items() if "IBPB_DEFAULT_" in name].count("y") == 1


def test_a_partial_base_has_no_recipe_and_no_ibpbctl(tmp_path):
    assert "Warning: Linux 6.1 gets only" in succeeds(PACKAGE, "--base", "6.1", tmp_path)
    assert not list(tmp_path.glob("openwrt/config-*"))
    assert list(tmp_path.glob("openwrt/patches-6.1/901-ARM-*"))
    assert not [*tmp_path.rglob("recipe-*"), *tmp_path.rglob("ibpbctl*")]


def test_one_group_alone(lab, tmp_path):
    succeeds(PACKAGE, "--base", lab.base, "--group", "pmr", tmp_path)
    assert Repo(tmp_path).lines("yocto/ibpb-series.scc") == [
        f"patch {patch.name}" for patch in lab.series.patches("pmr")]
    assert not [*tmp_path.rglob("recipe-*"), *tmp_path.rglob("ibpbctl*")]
