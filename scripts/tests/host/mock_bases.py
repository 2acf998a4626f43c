# SPDX-License-Identifier: GPL-2.0
"""A committed mock project with a second base and a variant."""

from mock_series import Mock, Repo, succeeds


class Bases(Mock):
    """Line 30 of kernel/core.c is each release's own, and so is the second patch.

    The release older needs the variant old of 6.12. The release newer is of the base 9.1, which
    has a patch more. The tree holds the series for 6.12.
    """

    def __init__(self, work, shared):
        super().__init__(work, shared)
        self.older, self.newer = Repo(shared / "older"), Repo(shared / "newer")
        self.releases = self.base, self.older, self.newer
        self.carrying = Repo(self.project / ".git/ibpb-carry")

    def for_test(self, work):
        bases = Bases(work, self.base.path.parent)
        self.project.copy(bases.project)
        bases.fresh_tree(self.patched)
        return bases

    def rebase(self, edit, **variables):
        self.tree.git("rebase", "-i", "base", GIT_SEQUENCE_EDITOR=f"sed -i '{edit}'", **variables)

    def amend(self, number, old, new):
        """Replaces a line of kernel/core.c in that patch."""
        self.rebase(f'{number}a exec sed -i "s/^{old}$/{new}/" kernel/core.c'
                    " && git commit -qa --amend --no-edit")

    def applied(self, release):
        """Returns a copy of the release, with the series."""
        tree = release.copy(self.work / f"applied-{release.path.name}")
        succeeds(self.script("apply"), tree)
        return tree

    def core(self, release):
        return set(self.applied(release).lines("kernel/core.c"))

    def add_release(self, release, version):
        """Leaves that release in the tree, with its own series."""
        name = release.path.name
        self.base.copy(release).set_release(version)
        release.replace("kernel/core.c", "30", f"{name} 30")
        release.commit(name)
        mails = "".join(self.patch(number).read_text() for number in range(1, 5))
        mails = mails.replace("\n-30\n+thirty\n", f"\n-{name} 30\n+{name} thirty\n")
        self.fresh_tree(release).git("am", feed=mails)


def build(shared_mock, directory):
    bases = Bases(directory, shared_mock.work)
    export = bases.script("export")
    shared_mock.project.copy(bases.project)
    bases.add_release(bases.older, "6.12.0")
    bases.tree.replace("drivers/net.c", "twenty", "twenty, by hand")
    bases.tree.git("commit", "-a", "--amend", "--no-edit")
    succeeds(export, "--variant", "old", "--when", "HEAD", "kernel/core.c has older", bases.tree)
    bases.add_release(bases.newer, "9.1.1")
    bases.tree.write("README", "only-newer\n")
    bases.tree.commit_patch("net: what only the newer base needs")
    bases.project.write("patches/9.1/cover-letter.txt",
                        "A title\n\nResults (3):\n  by hand\n---\nMore text.\n\nOnly 9.1.\n")
    succeeds(export, "--base", "HEAD~5", "--group", "core=HEAD~4", "--group", "net=HEAD~1",
             bases.tree)
    bases.project.commit("Two bases")
    return bases
