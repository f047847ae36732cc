# SPDX-License-Identifier: BSD-3-Clause
"""The point-to-point fixes, beyond the plain cases."""
import pytest

from support import cases, install, jobs


def test_truncated_message_spread_over_several_links():
    job = jobs.run([install.REPRODUCERS / "on-network", "twin", "-n", 2, install.REPRODUCE,
                    "truncated_receive"], env=cases.variables("ob1"))
    job.assert_fixed_by("truncated_receive")


@pytest.mark.thorough
@pytest.mark.parametrize("setting", ["ob1", "tcp", "pml-ucx"])
def test_threads_at_length(setting):
    job = jobs.reproduce(3, "threads_at_once", 1000, env=cases.variables(setting), limit=600)
    job.assert_fixed_by("freed_comm_pending" if setting == "pml-ucx" else "truncated_receive")
