# SPDX-License-Identifier: BSD-3-Clause
"""Writes that the system refuses, in every form. refused.c says what must come of them."""
import os
from pathlib import Path

import pytest

from file_draws import PROGRAM, parameters
from support import jobs

# Root needs no user namespace, and gets none in a chroot.
ON_SMALL_DISK = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else []),
                 Path(__file__).with_name("on_small_disk.sh")]
thorough = pytest.mark.thorough


def refused(cause, ranks, nodes=None, **options):
    return jobs.run([*(ON_SMALL_DISK if cause == "full" else []), *jobs.launcher(nodes), "-n",
                     ranks, PROGRAM, "refused", cause], limit=600, **options)


@pytest.mark.parametrize("cause, ranks, fcoll, nodes", [
    ("full", 3, "vulcan", None),
    ("limit", 2, "individual", None),
    pytest.param("limit", 4, "vulcan", None, marks=thorough),
    pytest.param("full", 1, "individual", None, marks=thorough),
    pytest.param("limit", 3, "dynamic", None, marks=thorough),
    pytest.param("full", 3, "dynamic_gen2", "2,1", marks=thorough),
    pytest.param("limit", 3, "two_phase", None, marks=[thorough, pytest.mark.releases("4.1")]),
])
def test_a_refused_write_is_an_error(cause, ranks, fcoll, nodes):
    job = refused(cause, ranks, nodes, env=parameters(fcoll=fcoll))
    job.assert_passed()
    assert job.messages == []


@pytest.mark.stock
def test_stock_mishandles_a_full_disk():
    job = refused("full", 3, fixed=False, env={"REPRODUCE_STALL": 5})
    assert job.verdict in ("wrong", "crash", "hang"), str(job)
