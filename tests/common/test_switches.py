"""hotfix_disable, hotfix_enable, the counters and hotfix_report."""
import re

from support import cases, install, jobs

JOB = install.BUILD / "job-common"
FIX = "inter_scatter_wait"
BASIC = cases.variables("basic")


def test_a_disabled_fix_leaves_the_defect():
    job = jobs.reproduce(3, FIX, env={**BASIC, "OMPI_MCA_hotfix_disable": "all"})
    assert job.verdict in ("wrong", "crash"), str(job)


def test_disabling_one_fix_on_the_command_line():
    job = jobs.mpirun(2, "--mca", "hotfix_disable", FIX, JOB, "healthy")
    job.assert_passed()
    assert job.states(FIX) == {"off"}
    assert "active" in job.processes[0].states.values()


def test_a_named_fix_beats_all():
    job = jobs.reproduce(3, FIX, env={**BASIC, "OMPI_MCA_hotfix_disable": "all",
                                      "OMPI_MCA_hotfix_enable": FIX})
    job.assert_fixed_by(FIX)
    assert [fix for fix, state in job.processes[0].states.items() if state == "active"] == [FIX]


def test_an_unknown_id_gets_one_message_with_the_valid_ones():
    job = jobs.mpirun(3, JOB, "healthy", env={"OMPI_MCA_hotfix_disable": f"nonesuch,{FIX}"})
    job.assert_passed()
    [message] = job.messages
    assert "nonesuch" in message
    assert set(install.catalogue()) <= set(re.findall(r"\w+", message))
    assert job.states(FIX) == {"off"}


def test_counters_are_performance_variables():
    names = [f"hotfix_{fix}" for fix in install.catalogue()]
    jobs.mpirun(2, JOB, "counters", *names, env=BASIC).assert_passed()


def test_one_summary_for_the_whole_job():
    # The root, which does the counting, is rank 1.
    job = jobs.reproduce(4, FIX, 2, env={**BASIC, "OMPI_MCA_hotfix_report": "1"})
    job.assert_passed()
    [message] = job.messages
    assert "all 4 ranks" in message
    assert re.search(rf"^  {FIX} +1$", job.output, re.M), str(job)


def test_a_summary_that_only_some_ranks_want_does_not_hang():
    quiet_rank_0 = [install.SOURCE / "tests/common/only_on.sh", 0, "OMPI_MCA_hotfix_report=0"]
    job = jobs.mpirun(3, *quiet_rank_0, JOB, "healthy", env={"OMPI_MCA_hotfix_report": "1"})
    job.assert_passed()
    [message] = job.messages
    assert "rank 1 alone" in message
