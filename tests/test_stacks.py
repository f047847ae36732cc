# SPDX-License-Identifier: BSD-3-Clause
"""The cases again, on other stacks that clusters run: what stock passes there, we must pass."""
import dataclasses

import pytest

from support import cases, jobs

# Each stack, with the tables whose cases it affects.
STACKS = {"ucc": ["coll"], "ucc-first": ["coll"], "ofi": ["coll", "hook", "io", "osc", "pml"],
          "ulfm": ["coll", "hook", "io", "osc", "pml"]}
# A case with any other setting is about one stack already.
PORTABLE = {"quick", "perturb", "ob1", "since-5", "before-5", "cut-bcast", "forced-rings",
            "osc-rdma", "osc-sm", "impatient", "several"}
# Some defects hang with and without us on these stacks.
IMPATIENT = {"REPRODUCE_STALL": "8"}


def moved(stack):
    for case in cases.ALL:
        # It weighs the peak of memory, to which libfabric adds 16 MiB at no fixed time.
        if (stack, case.command[0]) == ("ofi", "padded_array"):
            continue
        if case.plugin in STACKS[stack] and PORTABLE >= set(case.setting_names):
            there = dataclasses.replace(case, setting_names=[*case.setting_names, stack])
            in_ci = not case.fix or ("quick" in case.setting_names and stack != "ucc")
            yield pytest.param(there, id=there.name, marks=[
                *case.marks, *there.marks, *([] if in_ci else [pytest.mark.thorough])])


@pytest.mark.stacks
@pytest.mark.parametrize("case", [case for stack in STACKS for case in moved(stack)])
def test_no_worse_than_stock(case):
    job = case.run(fixed=True, env=IMPATIENT)
    if job.verdict != "pass":
        stock = case.run(fixed=False, env=IMPATIENT)
        if stock.verdict != "pass":
            pytest.skip(f"{case.name} fails on stock too: {stock.verdict}, and {job.verdict} "
                        "with the plugins")
        if job.verdict == "hang":
            job = case.run(fixed=True)
    assert job.verdict == "pass", f"stock passes this\n{job}"
    assert job.processes, f"the plugins were not loaded\n{job}"


@pytest.mark.stacks
@pytest.mark.parametrize("fixed", [False, True], ids=["stock", "fixed"])
@pytest.mark.parametrize("stack, verbose, sign", [
    pytest.param(*row, id=row[0], marks=mark) for *row, mark in [
        ("ucc", "coll_ucc_verbose", "running ucc barrier", pytest.mark.component("coll/ucc")),
        ("ucc-first", "coll_ucc_verbose", "running ucc barrier", pytest.mark.component("coll/ucc")),
        ("ofi", "pml_base_verbose", "component cm selected", pytest.mark.component("mtl/ofi"))]])
def test_the_stack_is_in_use(stack, verbose, sign, fixed):
    job = jobs.reproduce(4, "inter_ibarrier_early", fixed=fixed,
                         env={**cases.variables(stack), f"OMPI_MCA_{verbose}": "10"})
    assert sign in job.output, str(job)
