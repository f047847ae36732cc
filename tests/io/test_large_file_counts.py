# SPDX-License-Identifier: BSD-3-Clause
"""The large-count reads, which take too long for a case."""
import pytest

from support import install, jobs


@pytest.mark.thorough
@pytest.mark.releases("6.0")
def test_large_file_counts_are_read_whole():
    job = jobs.mpirun(1, install.REPRODUCE, "large_file_counts", "read", limit=240)
    job.assert_passed()
    assert job.messages == []
