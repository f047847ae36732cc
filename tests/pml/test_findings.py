# SPDX-License-Identifier: BSD-3-Clause
"""What is a hit, what is exposed and what is sound, and that observing leaves stock's results."""
import re

import pytest

from support import cases, install, jobs

OBSERVING = {"OMPI_MCA_hotfix_mode": "observe"}
HIT, EXPOSED = (1, 0), (0, 1)
ON_OB1 = {"bsend_restart": HIT, "truncated_receive": HIT, "overtaking_hint": EXPOSED,
          "freed_intercomm": EXPOSED, "freed_comm_error": EXPOSED}
ON_UCX = {"imrecv_error_handler": HIT, "freed_comm_pending": EXPOSED}
# The outcome that shows each defect.
SHOWS = {"stale_data": "bsend_restart", "overwritten": "truncated_receive",
         "misplaced_error": "imrecv_error_handler", "id_reused_early": "freed_comm_pending"}
# Under these two, ob1 moves a long message by a get and by a put.
JOBS = [("ob1", "on_ob1", ON_OB1), ("tcp", "on_ob1", ON_OB1), ("pml-ucx", "on_ucx", ON_UCX)]


def pml_fixes():
    return [fix for fix, entry in install.catalogue().items() if entry.plugin == "pml"]


def run(setting, *arguments, env=None, **options):
    job = jobs.mpirun(2, install.BUILD / "job-pml", *arguments,
                      env={**cases.variables(setting), **jobs.DETAILS, **(env or {})}, **options)
    job.assert_passed()
    return job


def defects_shown(job):
    outcomes = re.findall(r"^OUTCOME (\w+)=(\d+)", job.stdout, re.M)
    assert len(outcomes) == 2, str(job)
    return {SHOWS[name] for name, outcome in outcomes if outcome != "0"}


def findings(job):
    found = {fix: (job.hits(fix), job.exposures(fix)) for fix in pml_fixes()}
    return {fix: counts for fix, counts in found.items() if counts != (0, 0)}


def applied(job):
    return {fix for fix in pml_fixes() if any(line.applied for line in job.fixes(fix))}


@pytest.mark.parametrize("setting, program, expected", JOBS, ids=[job[0] for job in JOBS])
def test_both_modes_find_the_same_and_only_one_repairs(setting, program, expected):
    repaired, observed = run(setting, program), run(setting, program, env=OBSERVING)
    needed = {fix: counts for fix, counts in expected.items()
              if repaired.states(fix) != {"not-needed"}}
    assert findings(repaired) == findings(observed) == needed, f"{repaired}\n{observed}"
    assert applied(repaired) == set(needed) and not defects_shown(repaired), str(repaired)
    assert not applied(observed), str(observed)
    assert defects_shown(observed) == set(needed) & set(SHOWS.values()), str(observed)


UNUSED_ON_OB1 = {"tcp_bad_link": "btl/tcp is not in use",
                 "freed_comm_pending": "pml/ucx is not in use"}
UNUSED_ON_UCX = {"tcp_bad_link": "pml/ob1 is not in use",
                 "truncated_receive": "pml/ob1 is not in use"}


@pytest.mark.parametrize("setting, program, env, unused", [
    ("ob1", "on_ob1", {"OMPI_MCA_btl": "self,vader"}, UNUSED_ON_OB1),
    ("tcp", "on_ob1", OBSERVING, {"tcp_crossed_links": "btl_tcp_links is 1"}),
    ("pml-ucx", "on_ucx", {"OMPI_MCA_pml": "^cm"}, UNUSED_ON_UCX),  # so that ob1 starts, and loses
    ("pml-ucx", "on_ucx", {"OMPI_MCA_hotfix_observe": "freed_comm_pending"},
     {"freed_comm_error": "on pml/ucx it needs freed_comm_pending"})],
    ids=["ob1", "tcp-observed", "ucx", "ucx-observed"])
def test_sound_calls_give_no_finding_and_unused_fixes_say_why(setting, program, env, unused):
    job = run(setting, program, "sound", env=env)
    assert not findings(job) and not applied(job) and not defects_shown(job), str(job)
    assert job.messages == [], str(job)
    for fix, reason in unused.items():
        assert (job.states(fix), job.reasons(fix)) == ({"not-in-use"}, {reason}), str(job)


@pytest.mark.parametrize("setting, mode", [("ob1", "repair"), ("pml-ucx", "observe")])
def test_error_after_comm_free_is_a_hit_in_the_call_that_raises_it(setting, mode):
    job = jobs.reproduce(2, "freed_comm_error", env={
        **cases.variables(setting), "OMPI_MCA_hotfix_mode": mode, "OMPI_MCA_hotfix_verbose": "2"})
    assert "freed_comm_error: hit in MPI_Wait" in job.output, str(job)
    assert "freed_comm_error: exposed in MPI_Wait" not in job.output, str(job)
    assert (job.verdict == "pass") == (mode == "repair"), str(job)


def preloaded(library, *variables):
    return ["env", f"LD_PRELOAD={install.BUILD / '.libs' / library}", *variables]


def other_ob1(way):
    return preloaded("other_ob1.so", f"OTHER_OB1={way}")


@pytest.mark.releases("4.1.4,5.0.3")
@pytest.mark.parametrize("setting, wrapper, fixes, reason", [
    ("tcp", preloaded("other_layout.so", "GROW_CLASS=mca_pml_base_send_request_t_class"),
     {"bsend_restart", "truncated_receive"}, "requests have an unknown size"),
    ("ob1", other_ob1("transfers"), {"truncated_receive"}, "gets and puts have an unknown layout"),
    ("tcp", other_ob1("transfers"), {"truncated_receive"}, "gets and puts have an unknown layout"),
    ("tcp", other_ob1("registration"), {"truncated_receive"}, "only into registered memory"),
    ("tcp", other_ob1("modules"), {"tcp_bad_link"}, "modules have an unknown layout"),
    ("tcp", other_ob1("endpoints"), {"tcp_bad_link"}, "endpoints have an unknown layout")],
    ids=["requests", "gets", "puts", "registration", "modules", "endpoints"])
def test_guard_that_trips_says_so(setting, wrapper, fixes, reason):
    program = ([install.BUILD / "job-pml", "on_ob1"] if "OTHER_OB1=transfers" in wrapper else
               [install.REPRODUCE, "idup_is_local"])
    job = jobs.mpirun(2, *wrapper, *program, env={**cases.variables(setting), **jobs.DETAILS})
    job.assert_passed()
    for fix in fixes:
        receiver = job.fixes(fix)[1]
        assert receiver.state == "stood-down" and reason in receiver.why, str(job)
        assert receiver.applied == 0, str(job)
    assert job.states("freed_comm_error") == {"active"}, str(job)


@pytest.mark.releases("4.1")
def test_overtaking_hint_is_honoured_if_one_rank_cannot_ignore_it():
    only_on_0 = [install.SOURCE / "tests/common/only_on.sh", "0", "OTHER_OB1=imports"]
    job = jobs.mpirun(2, *only_on_0, *preloaded("other_ob1.so"), install.REPRODUCE,
                      "overtaking_hint", "together", env={**cases.variables("ob1"), **jobs.DETAILS})
    job.assert_passed()
    assert job.states("overtaking_hint") == {"stood-down"} and not applied(job), str(job)
    assert "cannot be redirected" in job.fixes("overtaking_hint")[0].why, str(job)
