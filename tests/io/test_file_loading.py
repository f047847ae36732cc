# SPDX-License-Identifier: BSD-3-Clause
"""How io_safefile gets into a job, and jobs in which only some ranks have it."""
import shutil

import pytest

from support import cases, install, jobs

PLUGIN = "mca_io_safefile.so"
FIXES = [fix for fix, entry in install.catalogue().items() if entry.plugin == "io"]


def run(ranks, *reproducer, wrapper=(), env=None):
    return jobs.mpirun(ranks, *wrapper, install.REPRODUCE, *reproducer,
                       env={**jobs.DETAILS, **(env or {})})


def with_last_rank(ranks, variables, folder):
    """A wrapper that gives these variables to the last rank alone."""
    for rank in range(ranks):
        own = variables if rank == ranks - 1 else {}
        (folder / str(rank)).write_text("".join(f"{name}={own[name]}\n" for name in own))
    return [install.SOURCE / "tests/common/by_rank.sh", folder]


def test_a_job_without_files_does_not_load_it():
    job = jobs.mpirun(1, install.BUILD / "job-common", "healthy",
                      env={**jobs.DETAILS, "LD_DEBUG": "files"})
    assert "mca_hook_hotfix.so" in job.stderr and PLUGIN not in job.stderr
    assert job.states("write_all_holes") == job.states("write_all_refused") == {"not-in-use"}


def test_named_alone_it_brings_ompio():
    job = run(1, "file_positions", env={"OMPI_MCA_io": "safefile"})
    job.assert_fixed_by("file_positions")


def test_without_the_hook_the_local_fixes_stay():
    job = run(3, "write_all_holes", "new",
              env={"OMPI_MCA_hook": "^hotfix", **cases.variables("perturb")})
    job.assert_passed()
    assert job.messages == []
    assert job.states("write_all_holes") == {"active"}
    assert job.states("write_all_refused") == {"not-loaded"}


@pytest.mark.releases("4.1,5.0")  # 6.0 has no ROMIO
def test_romio_is_left_alone():
    job = run(1, "file_preallocate", env={"OMPI_MCA_io_ompio_priority": "0"})
    job.assert_passed()
    assert [fix for fix in FIXES if job.count(fix) + job.hits(fix) + job.exposures(fix)] == []


@pytest.mark.parametrize("how", ["excluded", "missing", "another-build"])
def test_a_rank_without_it_hangs_nobody(how, tmp_path):
    plugins = shutil.copytree(install.PLUGINS, tmp_path / "plugins")
    if how == "missing":
        (plugins / PLUGIN).unlink()
    if how == "another-build":
        build = (plugins / PLUGIN).read_bytes()
        checksum = (install.BUILD / "source_sum.c").read_text().split('"')[1].encode()
        assert checksum in build
        (plugins / PLUGIN).write_bytes(build.replace(checksum, checksum[::-1]))
    variables = {"OMPI_MCA_io": "^safefile"} if how == "excluded" else jobs.plugin_path(plugins)
    job = run(3, "mixed_ranks", wrapper=with_last_rank(3, variables, tmp_path),
              env=cases.variables("lockless"))
    job.assert_passed()
    [message] = job.messages
    assert f"lacks {PLUGIN}" in message and "write_all_refused" in message
    assert job.states("coll_mixed_types") == {"active"}
    assert job.count("write_all_race") > 0, "the aggregator has sieved with no guard"
