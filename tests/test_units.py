# SPDX-License-Identifier: BSD-3-Clause
"""The cmocka programs."""
import os
import subprocess

import pytest

from support import install, jobs


@pytest.mark.parametrize("program", os.environ["HOTFIX_UNIT_TESTS"].split())
def test_unit(program):
    if not (install.BUILD / program).exists():
        jobs.lacking("configure found no cmocka")
    result = subprocess.run([install.BUILD / program], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
