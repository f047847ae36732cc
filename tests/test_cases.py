"""Every case of reproducers/*.cases, as a real job."""
import re

import pytest

from support import cases, install

CASES = [case for case in cases.ALL if not case.needs_verbs]
DEFECTS = [case for case in CASES if case.on_stock != "-"]
GUARDS = [case for case in CASES if not case.fix and case.always_passes_on_stock]
# The releases of the installs on which CI runs --stock.
PROVING_RELEASES = ("5.0.3", "4.1.4")


def find_proof(fix):
    """The fix's first case that is sure to fail on one of those releases, and that release."""
    return next(((case, release) for release in PROVING_RELEASES for case in CASES
                 if case.fix == fix and case.runs_in_ci_on(release)
                 and "pass" not in case.ways(release)), None)


PROOFS = {fix: proof for fix in install.catalogue() if (proof := find_proof(fix))}


@cases.each(CASES)
def test_fixed(case):
    job = case.pass_with_plugins()
    if not case.fix:
        assert job.messages == []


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
    case.fail_as_stated(fixed=True)


@pytest.mark.once
def test_each_fix_has_a_reproducer_of_its_name():
    for fix, entry in install.catalogue().items():
        source = install.SOURCE / "reproducers" / entry.plugin / f"{fix}.c"
        assert re.search(rf"^REPRODUCER\w*\({fix}[,)]", source.read_text(), re.M), source
        assert fix in [case.command[0] for case in cases.ALL if case.fix == fix]
