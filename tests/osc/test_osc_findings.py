# SPDX-License-Identifier: BSD-3-Clause
"""What the one-sided fixes report: hits, exposures, counts, and why one is not active."""
import re

import pytest

from support import cases, install, jobs

HIT, EXPOSED, ALL = "hit", "exposed", "4.1,5.0,6.0"
FIXES = [fix for fix, entry in install.catalogue().items() if entry.plugin == "osc"]

# The steps of findings.c. On these releases each has this finding of this fix, and on others none.
SOUND = None
STEPS = {
    "ucx": {
        "global_arrays": SOUND,
        "coarray_lock": SOUND,
        "unsigned_maximum": SOUND,
        "complex_sum": (ALL, HIT, "rma_atomic_types"),
        "shifted_origin": ("4.1,5.0", HIT, "rma_accumulate_layouts"),
        "repeated_target": ("4.1", HIT, "rma_accumulate_layouts"),
        "strided_fetch": SOUND,
        "larger_buffer": (ALL, HIT, "rma_unequal_sizes"),
        "swap_alone": SOUND,
        "regions_in_many_pages": (ALL, HIT, "ucx_dynamic_windows")},
    "rdma": {
        "global_arrays": SOUND,
        "coarray_lock": SOUND,
        "unsigned_maximum": (ALL, EXPOSED, "rma_atomic_types"),
        "complex_sum": ("4.1", HIT, "rma_atomic_types"),
        "shifted_origin": SOUND,
        "repeated_target": SOUND,
        "strided_fetch": ("4.1.1-4.1.4", HIT, "rma_accumulate_layouts"),
        "larger_buffer": (ALL, HIT, "rma_unequal_sizes"),
        "replaced_pairs": (ALL, HIT, "rma_accumulate_layouts"),
        "touching_pairs": (ALL, HIT, "rma_accumulate_layouts"),
        "scattered_pairs": SOUND,
        "swap_alone": ("4.1.0-4.1.4", EXPOSED, "rdma_swap_lock"),
        "regions_in_one_page": SOUND,
        "regions_in_many_pages": (ALL, HIT, "rdma_attach_limit")}}


@pytest.mark.parametrize("mode", ["observe", "repair"])
@pytest.mark.parametrize("component", STEPS)
def test_a_hit_is_wrong_on_stock_and_nothing_else_is(component, mode):
    job = jobs.mpirun(2, install.BUILD / "job-osc-findings", "findings", *STEPS[component], env={
        **cases.variables(f"osc-{component}"), "OMPI_MCA_hotfix_mode": mode,
        "OMPI_MCA_hotfix_verbose": 2, "OMPI_MCA_hotfix_disable": "ucx_attach_refcount"})
    job.assert_passed()
    steps = re.findall(r"^STEP (\w+)$(.*?)^RESULT (\w+)$", job.stderr, re.M | re.S)
    assert [name for name, _, _ in steps] == list(STEPS[component]), job
    for name, said, result in steps:
        releases, finding, fix = STEPS[component][name] or ("", None, None)
        expected = {(fix, finding)} if finding and install.release_in(releases) else set()
        found = set(re.findall(r"rank 0: (\w+): (hit|exposed) in MPI_", said))
        assert found == expected, f"{name}\n{said}"
        is_wrong = mode == "observe" and expected == {(fix, HIT)}
        assert result == ("wrong" if is_wrong else "right"), f"{name}\n{said}"
        if mode == "observe" or not expected:
            assert not re.search(r"rank 0: \w+ repairs a call", said), f"{name}\n{said}"
    assert job.count("rdma_swap_lock") == job.count("rma_progress") == 0


def test_each_guard_says_why_its_fix_stands_down():
    job = jobs.mpirun(2, install.BUILD / "job-osc-strange-host", "strange_host", env={
        **cases.variables("osc-ucx"), **jobs.DETAILS, "OMPI_MCA_osc": "ucx,rdma",
        "OMPI_MCA_osc_rdma_priority": 1, "OMPI_MCA_hotfix_disable": "ucx_dynamic_windows"})
    job.assert_passed()
    guards = {"ucx_requests": (ALL, "does not import UCX"),
              "rma_progress": (ALL, "does not import"),
              "rdma_dynamic_regions": (ALL, "osc_rdma_max_attach"),
              "rdma_attach_limit": (ALL, "osc_rdma_max_attach"),
              "rma_hints": ("5.0.0-5.0.7", "no_locks"),
              "ucx_attach_refcount": ("4.1.0-4.1.8,5.0.0-5.0.7", "its table is unknown")}
    tripped = {fix: why for fix, (releases, why) in guards.items() if install.release_in(releases)}
    assert {fix for fix in FIXES if job.states(fix) == {"stood-down"}} == set(tripped), job
    for fix, why in tripped.items():
        assert all(why in reason for reason in job.reasons(fix)), job


def test_a_fix_of_an_excluded_component_is_not_in_use():
    job = jobs.reproduce(2, "rma_single_process", "allocate",
                         env={**cases.variables("osc-sm"), **jobs.DETAILS})
    job.assert_passed()
    for fix, component in ("ucx_dynamic_windows", "ucx"), ("rdma_swap_lock", "rdma"):
        assert job.states(fix) == {"not-in-use"}
        assert job.reasons(fix) == {f"osc/{component} is not in use"}
    assert job.states("rma_progress") == {"active"}
