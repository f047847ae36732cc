# SPDX-License-Identifier: BSD-3-Clause
"""Every case of reproducers/*.cases, as a real job."""
import re

import pytest

from support import cases, install, jobs

CASES = [case for case in cases.ALL if not case.needs_verbs]
DEFECTS = [case for case in CASES if case.on_stock != "-"]
GUARDS = [case for case in CASES if not case.fix and case.always_passes_on_stock]
OBSERVING = {"OMPI_MCA_hotfix_mode": "observe"}
# The releases of the installs on which CI runs --stock, the last two only for their own fixes.
PROVING_RELEASES = ("5.0.3", "4.1.4", "5.0.11", "6.0.0")


def find_proof(fix):
    """The fix's first case that is sure to fail on one of those releases, and that release."""
    return next(((case, release) for release in PROVING_RELEASES for case in CASES
                 if case.fix == fix and case.runs_in_ci_on(release)
                 and "pass" not in case.ways(release)), None)


PROOFS = {fix: proof for fix in install.catalogue() if (proof := find_proof(fix))}


def beyond_one_case_a_fix(case):
    """CI observes each fix's proof and the quick cases."""
    in_ci = "quick" in case.setting_names or case is PROOFS.get(case.fix, [None])[0]
    return [] if in_ci else [pytest.mark.thorough]


def detecting_fixes(named):
    """Those of which one must notice a case's defect. A case with no fix meets another's."""
    return [fix for fix, entry in install.catalogue().items()
            if named in (fix, None) and not entry.cannot_observe]


def assert_no_hit(job):
    assert [fix for fix in install.catalogue() if job.hits(fix)] == [], str(job)


@cases.each(CASES, lambda case: [] if "slow" in case.setting_names else [pytest.mark.brief])
def test_fixed(case):
    job = case.pass_with_plugins()
    if not case.fix:
        assert job.messages == []
    if case.always_passes_on_stock:
        assert_no_hit(job)
    elif case.always_fails_on_stock and (fixes := detecting_fixes(case.fix)):
        assert any(job.hits(fix) + job.exposures(fix) for fix in fixes), f"no finding\n{job}"


@pytest.mark.stock
@cases.each(GUARDS)
def test_guard_passes_on_stock(case):
    job = case.run(fixed=False)
    job.assert_passed()
    assert not job.processes, f"the plugins were loaded\n{job}"


@pytest.mark.stock
@cases.each(DEFECTS)
def test_fails_on_stock(case):
    cases.need_certain_failure(case)
    case.fail_as_stated(fixed=False)


@pytest.mark.stock
@cases.each(GUARDS)
def test_observed_guard_passes_without_a_hit(case):
    job = case.run(fixed=True, env={**OBSERVING, **jobs.DETAILS})
    job.assert_passed()
    assert_no_hit(job)
    assert [fix for fix in install.catalogue() if job.count(fix)] == [], str(job)


@pytest.mark.stock
@cases.each(DEFECTS, beyond_one_case_a_fix)
def test_observed_defect_is_found_and_left_alone(case):
    cases.need_certain_failure(case)
    fixes = detecting_fixes(None if "@several" in case.directives else case.fix)
    # A job that crashes prints no report, but each finding is printed before its call goes on.
    sign = rf" ({'|'.join(fixes)}): (hit|exposed) in " if fixes else "is armed to observe"
    case.fail_as_stated(True, {**OBSERVING, "OMPI_MCA_hotfix_verbose": 2}, awaited=sign)


@pytest.mark.stock
@pytest.mark.parametrize("case", [
    pytest.param(case, id=fix, marks=pytest.mark.releases(release))
    for fix, (case, release) in PROOFS.items()])
def test_fails_with_its_fix_alone_disabled(case):
    disabled = filter(None, [case.directives.get("OMPI_MCA_hotfix_disable"), case.fix])
    job = case.fail_as_stated(fixed=True, env={"OMPI_MCA_hotfix_disable": ",".join(disabled),
                                               "OMPI_MCA_hotfix_verbose": 1})
    armed = re.findall(r"(\w+) is armed to repair", job.output)
    assert armed and case.fix not in armed, str(job)


@pytest.mark.stock
@cases.each(cases.KNOWN)
def test_known_defect_remains(case):
    cases.need_certain_failure(case)
    sign = rf" {case.fix}: (hit|exposed) in " if case.fix in install.catalogue() else ""
    case.fail_as_stated(True, {"OMPI_MCA_hotfix_verbose": 2}, awaited=sign)


@pytest.mark.once
def test_each_fix_has_a_case_that_ci_sees_fail():
    assert [fix for fix, entry in install.catalogue().items()
            if fix not in PROOFS and not entry.cannot_repair] == []


@pytest.mark.once
def test_each_case_runs_on_some_install_of_ci():
    assert [case.name for case in cases.ROWS
            if not any(map(case.runs_in_ci_on, install.CI_RELEASES))] == []


@pytest.mark.once
def test_each_fix_has_a_reproducer_of_its_name():
    for fix, entry in install.catalogue().items():
        source = install.SOURCE / "reproducers" / entry.plugin / f"{fix}.c"
        assert re.search(rf"^REPRODUCER\w*\({fix}[,)]", source.read_text(), re.M), source
        assert fix in [case.command[0] for case in cases.ROWS if case.fix == fix]
