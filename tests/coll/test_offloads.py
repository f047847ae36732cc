# SPDX-License-Identifier: BSD-3-Clause
"""coll/ucc gets the same calls as on stock, and `status` says which are out of reach."""
import json
import re

import pytest

import platforms
from support import cases, install, jobs

# In Debian's 6.0, UCC finds no transport.
pytestmark = [pytest.mark.component("coll/ucc"), pytest.mark.releases("4.1,5.0")]
UCC = cases.variables("ucc")


def ucc_calls(fixed, env):
    job = jobs.mpirun(2, install.BUILD / "job-coll", "ucc_calls", env=env, fixed=fixed, limit=200)
    job.assert_passed()
    assert bool(job.processes) == fixed
    return sorted(re.findall(r"^UCC .*", job.stdout, re.M))


@pytest.mark.parametrize("priorities", [
    dict(coll_ucc_priority=80, coll_safebasic_priority=100), dict(coll_ucc_priority=31),
    pytest.param(dict(coll_ucc_priority=100), marks=pytest.mark.thorough)], ids=str)
def test_ucc_gets_the_calls_that_it_gets_on_stock(priorities):
    env = {**UCC, **platforms.mca(**priorities)}
    stock = ucc_calls(False, env)
    assert {"UCC 0 large-bcast 1", "UCC 1 derived-bcast 0"} <= set(stock)
    assert ucc_calls(True, env) == stock


def status(env, *options):
    job = jobs.run([install.TOOL, "status", *options], env=env)
    assert job.status == 0, str(job)
    return job.stdout


def test_status_names_the_calls_that_ucc_sees_first():
    (reach,) = json.loads(status(UCC, "--json"))["out_of_reach"]
    assert reach["component"] == "coll/ucc" and reach["declined_calls_repaired"]
    assert {"bcast", "iallreduce"} <= set(reach["calls"])
    assert not {"barrier", "alltoallw", "scan"} & set(reach["calls"])
    assert re.search(r"coll/ucc .* bcast", status(UCC).replace("\n", " "))


def test_status_says_when_declined_calls_are_not_repaired():
    env = {**UCC, **platforms.mca(coll_ucc_priority=20)}
    (reach,) = json.loads(status(env, "--json"))["out_of_reach"]
    assert not reach["declined_calls_repaired"]
    assert "ibcast" in reach["calls"] and "bcast" not in reach["calls"]


def test_nothing_is_out_of_reach_while_ucc_is_off():
    assert json.loads(status({}, "--json"))["out_of_reach"] == []
