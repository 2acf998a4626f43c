# SPDX-License-Identifier: GPL-2.0
"""Most mutants are built only by --all, so this finds one that the series has left behind."""
# groups: ci

import pytest

from lab import LAB
from lab.build.series import select
from mock_series import succeeds


@pytest.mark.parametrize("base", select().bases)
def test_every_mutant_applies(lab, base):
    files, mutants = lab.for_base(base).sources.patched.files, sorted(LAB.glob("mutants/*.patch"))
    assert mutants
    for mutant in mutants:
        succeeds("git", "apply", "--check", "--ignore-whitespace", mutant, cwd=files,
                 GIT_CEILING_DIRECTORIES=str(files.parent))
