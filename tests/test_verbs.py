"""The cases on a verbs device, in an emulated machine with soft-RoCE."""
import pytest

from support import cases

pytestmark = pytest.mark.verbs
HERE = [case for case in cases.ALL if case.exists_here and case.needs_verbs]


@cases.each(HERE)
def test_fixed_on_verbs(case):
    case.pass_with_plugins()


@cases.each([case for case in HERE if case.always_passes_on_stock or case.always_fails_on_stock])
def test_stock_on_verbs(case):
    job = case.run(fixed=False)
    expected = ["pass"] if case.always_passes_on_stock else ["wrong", "crash", "hang", "error"]
    assert job.verdict in expected, str(job)
