"""The cases on a verbs device, in an emulated machine with soft-RoCE."""
import pytest

from support import cases

pytestmark = pytest.mark.verbs
HERE = [case for case in cases.ALL if case.exists_here and case.needs_verbs]


@pytest.mark.parametrize("fixed", [False, True], ids=["stock", "fixed"])
@pytest.mark.parametrize("case", HERE, ids=[case.name for case in HERE])
def test_on_verbs(case, fixed):
    job = case.run(fixed=fixed)
    if fixed and case.fix:
        job.assert_fixed_by(case.fix)
    elif fixed or case.always_passes_on_stock:
        job.assert_passed()
    elif case.always_fails_on_stock:
        assert job.verdict in ("wrong", "crash", "hang", "error"), str(job)
