# SPDX-License-Identifier: BSD-3-Clause
"""A job that starts while an upgrade has reached only some nodes."""
import pytest

from support import install, jobs
from tool_support import OLDER_VERSION, VERSION


@pytest.mark.parametrize("node", ["node0", "node1"])
def test_a_node_with_another_version(older, node):
    job = jobs.mpirun(4, install.SOURCE / "tests/common/only_on.sh", node,
                      "=".join(*jobs.plugin_path(older.plugins).items()),
                      install.BUILD / "job-common", "healthy", "no-window", nodes="2,2")
    job.assert_passed()
    [message] = job.messages
    assert "on node node1 has another build" in message
    assert OLDER_VERSION in message and VERSION in message
    assert job.states("coll_mixed_types") == {"stood-down"}
    assert job.states("self_alltoallw_offsets") == {"active"}
