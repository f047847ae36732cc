# SPDX-License-Identifier: BSD-3-Clause
"""The cases on a verbs device, in an emulated machine with soft-RoCE."""
import pytest

from support import cases

pytestmark = pytest.mark.verbs
CASES = [case for case in cases.ALL if case.needs_verbs]


@cases.each(CASES)
def test_fixed_on_verbs(case):
    case.pass_with_plugins()


@pytest.mark.thorough
@cases.each(CASES)
def test_stock_on_verbs(case):
    if case.always_passes_on_stock:
        case.run(fixed=False).assert_passed()
    else:
        cases.need_certain_failure(case)
        case.fail_as_stated(fixed=False)
