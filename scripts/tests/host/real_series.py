# SPDX-License-Identifier: GPL-2.0
"""For the tests of the real series: a git tree of just the files that it touches."""

import contextlib
from dataclasses import dataclass

from lab.host.text import text_of
from mock_series import Repo, succeeds

# git, get_maintainer.pl and ibpbctl's Makefile read these.
OTHER_FILES = ("Makefile .gitignore .gitattributes .mailmap COPYING CREDITS Kbuild README"
               " MAINTAINERS scripts/get_maintainer.pl tools/scripts/Makefile.include").split()


@dataclass(frozen=True)
class RealTree(Repo):
    """The tag base is the stock source, and the tag patched is what git am makes of it."""

    def go_to(self, tag):
        self.shell('rm -rf .git/rebase-apply; git reset --hard "$TAG"; git clean -fdx', TAG=tag)

    def check_is_patched(self):
        """Judges by what is on disk, so that a stray file such as patch's .orig counts."""
        self.git("add", "-A", "-f", ".")
        self.git("diff", "--cached", "--stat", "--exit-code", "patched")

    @contextlib.contextmanager
    def being_patched(self):
        self.go_to("base")
        yield
        self.check_is_patched()


def build(lab, work):
    tree, patches = RealTree(work / "a tree's $name"), lab.series.patches()
    succeeds("rsync", "-lp", "--ignore-missing-args", "--files-from=-",
             f"{lab.sources.stock.source}/", tree,
             feed=text_of(lab.series.paths(patches) + OTHER_FILES))
    tree.commit("base")
    tree.git("tag", "base")
    tree.git("am", "--whitespace=error", *patches)
    tree.git("tag", "patched")
    assert tree.git("diff", "--name-only", "base")
    return tree
