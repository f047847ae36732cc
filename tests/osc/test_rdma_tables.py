# SPDX-License-Identifier: BSD-3-Clause
"""osc/rdma's tables of regions on a transport that registers them, as RDMA networks do."""
import pytest

from support import cases, jobs

pytestmark = pytest.mark.releases("5.0.11")

# Of libfabric's providers that need no hardware, only this one has the atomics that btl/ofi needs.
REGISTERING = {**cases.variables("osc-rdma"), "OMPI_MCA_btl": "self,sm,ofi",
               "OMPI_MCA_opal_common_ofi_provider_include": "sockets", "FI_SOCKETS_IFACE": "lo",
               "OMPI_MCA_btl_ofi_disable_hmem": "1"}
ANY_KIB = 1000


def fill_last_of(windows, kib, regions, **env):
    cases.require("btl/ofi")
    return jobs.reproduce(2, "many_dynamic_windows", windows, kib, regions,
                          env={**REGISTERING, **env})


def test_the_first_windows_get_a_large_table():
    fill_last_of(4, ANY_KIB, 100).assert_fixed_by("rdma_attach_limit")


def test_later_windows_take_what_stock_does():
    fill_last_of(100, 60, 60).assert_passed()


def test_a_full_table_names_the_remedy():
    job = fill_last_of(5, ANY_KIB, 100)
    assert "MPI_ERR_RMA_ATTACH" in job.output and "osc_rdma_max_attach" in job.output, job
    fill_last_of(5, ANY_KIB, 100, OMPI_MCA_osc_rdma_max_attach=200).assert_passed()
