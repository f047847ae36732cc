"""Every case of reproducers/*.cases, as a real job."""
import os
import re

import pytest

from support import cases, install

HERE = [case for case in cases.ALL if case.applies]
# Many of these hang, and a busy machine can only make them fail more.
IMPATIENT = {"REPRODUCE_STALL": os.environ.get("REPRODUCE_STALL", "4")}


@cases.each(HERE)
def test_fixed(case):
    job = case.pass_with_plugins()
    if not case.fix:
        assert job.messages == []


@cases.each([case for case in HERE if not case.fix and case.always_passes_on_stock])
def test_guard_passes_on_stock_too(case):
    job = case.run(fixed=False)
    job.assert_passed()
    assert not job.processes, f"the plugins were loaded\n{job}"


@pytest.mark.stock
@cases.each([case for case in HERE if case.always_fails_on_stock])
def test_fails_on_stock(case):
    job = case.run(fixed=False, env=IMPATIENT)
    assert job.verdict in ("wrong", "crash", "hang", "error"), str(job)


@pytest.mark.once
def test_each_fix_has_a_reproducer_of_its_name():
    for fix, entry in install.catalogue().items():
        source = install.SOURCE / "reproducers" / entry.plugin / f"{fix}.c"
        assert re.search(rf"^REPRODUCER\w*\({fix}[,)]", source.read_text(), re.M), source
        assert fix in [case.command[0] for case in cases.ALL if case.fix == fix]
