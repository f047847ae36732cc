# SPDX-License-Identifier: BSD-3-Clause
"""The plugins load by priority, by name and through the hook, and can be turned off."""
import re
import shutil
import subprocess

import pytest

from support import cases, install, jobs

JOB = install.BUILD / "job-common"
ALL = {"coll", "osc", "pml", "hook"}
FILES = ["coll_safebasic", "osc_ucxfix", "pml_sync", "io_safefile", "hook_hotfix"]
STOCK_LISTS = {**cases.variables("osc-ucx"), "OMPI_MCA_coll": "self,basic,libnbc"}
NAMED = {**STOCK_LISTS, "OMPI_MCA_coll": "safebasic,self,basic,libnbc", "OMPI_MCA_osc": "ucxfix",
         "OMPI_MCA_pml": "ob1,sync"}
NO_HOOK = {"OMPI_MCA_hook": "^hotfix"}


def loaded(env, *program, ranks=2):
    job = jobs.mpirun(ranks, JOB, *(program or ["healthy"]), env=env)
    job.assert_passed()
    assert job.messages == []
    assert len(job.processes) == ranks, str(job)
    assert len({frozenset(process.plugins) for process in job.processes}) == 1
    return job.processes[0].plugins


def test_a_healthy_job_prints_what_it_does_on_stock():
    stock, fixed = (jobs.mpirun(2, JOB, "healthy", env=env, fixed=False)
                    for env in ({}, jobs.PLUGIN_PATH))
    fixed.assert_passed()
    assert fixed.stdout == stock.stdout
    # Some releases complain of UCX without RDMA hardware, in lines that hold process ids.
    assert sorted(re.sub(r"\d", "", fixed.stderr)) == sorted(re.sub(r"\d", "", stock.stderr))


def test_by_priority():
    assert loaded({}) == ALL


def test_include_lists_are_extended_by_the_hook():
    assert loaded(STOCK_LISTS) == ALL


def test_include_lists_keep_us_out_without_the_hook():
    job = jobs.mpirun(2, JOB, "healthy", env={**STOCK_LISTS, **NO_HOOK})
    job.assert_passed()
    assert job.processes == []


@pytest.mark.parametrize("hook", [True, False])
def test_by_name(hook):
    assert loaded({**NAMED, **({} if hook else NO_HOOK)}) == (ALL if hook else ALL - {"hook"})


@pytest.mark.parametrize("pml", ["sync", "sync,ob1"])
def test_named_alone_or_first(pml):
    assert loaded({"OMPI_MCA_coll": "safebasic", "OMPI_MCA_pml": pml}) == ALL


def test_excluded():
    excluded = {"OMPI_MCA_coll": "^safebasic", "OMPI_MCA_osc": "^ucx,ucxfix",
                "OMPI_MCA_pml": "^ucx,sync"}
    assert loaded(excluded) == {"hook"}


@pytest.mark.parametrize("lists", [STOCK_LISTS, NAMED], ids=["stock-lists", "named"])
def test_after_an_earlier_mpi_t_init(lists):
    assert loaded(lists, "tools_first") == ALL


@pytest.mark.releases("5.0")
def test_sessions():
    lists = {"OMPI_MCA_coll": "self,basic,libnbc", "OMPI_MCA_pml": "ob1", "OMPI_MCA_osc": "sm"}
    assert loaded(lists, "sessions") == ALL


def test_singleton():
    job = jobs.run([JOB, "healthy"], env={"OMPI_MCA_pml": "ob1"})
    job.assert_passed()
    assert job.messages == []
    assert job.processes[0].plugins == ALL


@pytest.mark.parametrize("osc", ["^ucx", "sm,rdma"])
def test_ucx_stays_off_where_the_site_turned_it_off(osc):
    job = jobs.mpirun(2, JOB, "healthy", env={**cases.variables("osc-ucx"), "OMPI_MCA_osc": osc,
                                              "OMPI_MCA_osc_base_verbose": "100"})
    job.assert_passed()
    assert re.search(r"component sm\b", job.output)
    assert not re.search(r"component ucx\b", job.output)


def test_the_hook_copes_with_a_missing_plugin(tmp_path):
    for name in ("hook_hotfix", "pml_sync"):
        shutil.copy(install.PLUGINS / f"mca_{name}.so", tmp_path)
    assert loaded({**STOCK_LISTS, **jobs.plugin_path(tmp_path)}) == {"hook", "pml"}


def test_ompi_info_shows_components_and_parameters():
    listing = jobs.run(["ompi_info", "--all", "--parsable"]).stdout
    for name in FILES:
        assert f"mca:{name.replace('_', ':')}:version" in listing
    for parameter in ("hotfix_disable", "hotfix_enable", "hotfix_report", "safebasic_priority"):
        assert parameter in listing
    for fix in install.catalogue():
        assert fix in listing


@pytest.mark.parametrize("name", FILES)
def test_a_plugin_exports_its_component_and_calls_no_profiled_function(name):
    def symbols(kind):
        listing = subprocess.check_output(["nm", "-D", kind, install.PLUGINS / f"mca_{name}.so"])
        return [line.split()[-1] for line in listing.decode().splitlines()]
    for_status = [f"mca_{name}_print_reach"] * (name == "coll_safebasic")
    assert symbols("--defined-only") == [f"mca_{name}_component", *for_status]
    assert [symbol for symbol in symbols("--undefined-only") if symbol.startswith("MPI_")] == []
