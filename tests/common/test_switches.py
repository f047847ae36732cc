# SPDX-License-Identifier: BSD-3-Clause
"""The parameters, the counters and the reports."""
import re

import pytest

from support import cases, install, jobs

JOB = install.BUILD / "job-common"
FIX = "self_alltoallw_offsets"


def test_a_disabled_fix_leaves_the_defect():
    job = jobs.reproduce(1, FIX, env={"OMPI_MCA_hotfix_disable": "all"})
    assert job.verdict == "wrong", str(job)


def test_a_named_fix_beats_all():
    job = jobs.reproduce(1, FIX, env={"OMPI_MCA_hotfix_disable": "all",
                                      "OMPI_MCA_hotfix_enable": FIX})
    job.assert_fixed_by(FIX)
    assert [fix for fix, state in job.processes[0].states.items() if state == "active"] == [FIX]


def test_settings_are_read_as_meant_or_named_once(tmp_path):
    settings = tmp_path / ".openmpi/mca-params.conf"
    settings.parent.mkdir()
    settings.write_text("\r\n".join([
        "\ufeffhotfix_disable = coll_mixed_types",
        f"hotfix_disable = {FIX.upper()}, nonesuch  # slow for all users",
        "/* hotfix_mode = observe */ # hotfix_colour = red",
        "hotfix_compare_all_up_to = 32",
        "hotfix_obsreve = all",
        "hotfix_verbose: 1",
        "coll_safebasic_priority = 99999999999",
        "; hotfix_verbose = 'off'",
        'hotfix_mode = "Repair"']))
    job = jobs.mpirun(3, "--mca", "pml_sync_early_limit", "lots", JOB, "healthy", env={
        "HOME": tmp_path, "OMPI_MCA_hotfix_observe": "'Coll-Empty-Signature'",
        "OMPI_MCA_HOTFIX_MODE": "observe", "OMPI_MCA_hotfix_report": "2 # yes"})
    job.assert_passed()
    assert (job.states(FIX), job.states("coll_mixed_types")) == ({"off"}, {"active"})
    assert job.states("coll_empty_signature") <= {"observing", "cannot-observe"}
    expected = [f'{settings}:2: hotfix_disable: ignoring "nonesuch"',
                f"{settings}:2: hotfix_disable is also set on line 1",
                f"{settings}:5: there is no parameter hotfix_obsreve",
                f"{settings}:6: Open MPI cannot read this line",
                f'{settings}:7: coll_safebasic_priority: "99999999999" is not',
                f"{settings}:8: this line sets hotfix_verbose",
                'pml_sync_early_limit: "lots" is not', "there is no parameter HOTFIX_MODE"]
    assert len(job.messages) == len(expected), str(job)
    for message, start in zip(sorted(job.messages), sorted(expected)):
        assert message.startswith(start), str(job)
    assert set(install.catalogue()) <= set(re.findall(r"\w+", " ".join(job.messages)))
    assert "Did you mean hotfix_observe?" in job.output


def test_counters_are_performance_variables():
    names = [f"hotfix_{fix}" for fix in install.catalogue()]
    jobs.mpirun(2, JOB, "counters", *names).assert_passed()


@pytest.mark.releases("4.1,5.0")
def test_one_summary_for_the_whole_job():
    fix = "inter_scatter_wait"
    # The root, which does the counting, is rank 1.
    job = jobs.reproduce(4, fix, 2,
                         env={**cases.variables("basic"), "OMPI_MCA_hotfix_report": "true"})
    job.assert_passed()
    [message] = job.messages
    assert "all 4 ranks" in message
    assert re.search(rf"^  {fix} +1$", job.output, re.M), str(job)
    assert re.search(rf"^  exposed: +{fix} +1 \(silent wrong data; repaired\)$", job.output,
                     re.M), str(job)


@pytest.mark.once
def test_the_summary_shows_a_hit():
    job = jobs.reproduce(1, FIX, env={"OMPI_MCA_hotfix_report": "1"})
    job.assert_passed()
    assert re.search(rf"^  hit: +{FIX} +[1-9]", job.output, re.M), str(job)


@pytest.mark.once
def test_the_summary_of_a_job_that_only_observes():
    job = jobs.mpirun(2, JOB, "healthy", "no-window", env={"OMPI_MCA_hotfix_report": "1",
                                                           "OMPI_MCA_hotfix_mode": "observe"})
    job.assert_passed()
    [message] = job.messages
    assert message.endswith("fixes active: 0; times applied in all 2 ranks: none")
    assert re.search(r"^  fixes that only observe: [1-9]", job.output, re.M), str(job)
    assert "hit:" not in job.output


def test_a_summary_that_only_some_ranks_want_does_not_hang():
    quiet_rank_0 = [install.SOURCE / "tests/common/only_on.sh", 0, "OMPI_MCA_hotfix_report=0"]
    job = jobs.mpirun(3, *quiet_rank_0, JOB, "healthy", env={"OMPI_MCA_hotfix_report": "1"})
    job.assert_passed()
    [message] = job.messages
    assert "rank 1 alone" in message
