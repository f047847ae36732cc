# SPDX-License-Identifier: BSD-3-Clause
"""Our dynamic windows beside stock's and MPICH's, and what the shims cost on other windows."""
import functools
import subprocess
import sys

from comparison import FIXED, Comparison, Side
from support import cases, install

PROGRAM = "bench-windows"
WITH_MPICH = [str(install.SOURCE / "scripts/with-install"), "conda-mpich"]


@functools.cache
def build_for_mpich() -> list[str]:
    program = str(install.BUILD / f"{PROGRAM}-mpich")
    compiler = [*WITH_MPICH, "mpicc", "-O2", "-I", str(install.SOURCE), "-o", program]
    if subprocess.run([*compiler, str(install.SOURCE / "bench/osc/windows.c")]).returncode == 0:
        return [program]
    print("MPICH could not be installed, so its column stays empty", file=sys.stderr)
    return []


def on_mpich(ranks: int) -> list[str]:
    if not build_for_mpich():
        return ["true"]
    return [*WITH_MPICH, "mpiexec", "-bind-to", "hwthread", "-n", str(ranks), *build_for_mpich()]


UCX, RDMA = cases.variables("osc-ucx"), cases.variables("osc-rdma")
FEW_REGIONS = {"MOST_REGIONS": "32"}
STOCK = Side("stock", env=FEW_REGIONS)

SUITE = [
    Comparison("windows on UCX", PROGRAM, measures=["created", "dynamic", "regions"], sides=[
        Side("osc/ucx", env={**UCX, **FEW_REGIONS}),
        Side("osc/rdma", env={**RDMA, **FEW_REGIONS}),
        Side("MPICH", command=on_mpich),
        Side("fixed", fixed=True, env=UCX)]),
    Comparison("windows on UCX over TCP", PROGRAM, sides=[STOCK, FIXED],
               measures=["created_put", "dynamic_put", "dynamic_get", "dynamic_fetch_and_op"],
               env={**UCX, "UCX_TLS": "tcp,self"}, slow=True),
    Comparison("windows on UCX beside a GPU", PROGRAM, sides=[STOCK, FIXED], measures=["dynamic"],
               env={**UCX, "PRETEND_GPU": "1"}),
    Comparison("dynamic costs on UCX", "bench-dynamic-costs", env=UCX),
    Comparison("dynamic costs on UCX beside a GPU", "bench-dynamic-costs",
               env={**UCX, "PRETEND_GPU": "1"}, slow=True),
    Comparison("one rank's sums on UCX beside a GPU", "bench-dynamic-costs", ranks=1,
               measures=["sum", "maxloc"], env={**UCX, "PRETEND_GPU": "1"}, slow=True),
    Comparison("creation on UCX at scale", "bench-dynamic-costs", ranks=20, measures=["create"],
               env=UCX, slow=True),
    Comparison("windows allocated by osc/ucx", PROGRAM, measures=["allocated"], env=UCX),
    Comparison("windows of osc/rdma", PROGRAM, measures=["allocated", "created", "dynamic"],
               env=RDMA),
    Comparison("windows of osc/sm", PROGRAM, measures=["allocated"], env=cases.variables("osc-sm")),
]


def accumulates(component: str, flavor: str, wrong_on_stock: list[str]) -> list[Comparison]:
    name = f"{flavor} windows of osc/{component}"
    env = {**cases.variables(f"osc-{component}"), "FLAVOR": flavor,
           "LEAVE_OUT": " ".join(wrong_on_stock)}
    return [Comparison(f"accumulates on {name}", "bench-accumulates", env=env),
            Comparison(f"peak memory on {name}", "bench-accumulates", measures=["peak"], env=env,
                       slow=True)]


def sized(shapes: list[str], *counts: int) -> list[str]:
    return [f"{shape}_{count}" for shape in shapes for count in counts]


DERIVED_PAIRS = ["maxloc_scattered", "maxloc_wrapped"]
SUITE += [
    *accumulates("sm", "allocated", []),
    *accumulates("rdma", "allocated", []),
    *accumulates("rdma", "created", ["maxloc_plain_16"]),
    *accumulates("rdma", "dynamic", ["maxloc_plain_16"]),
    *accumulates("ucx", "allocated", sized(["maxloc_plain", *DERIVED_PAIRS], 16, 512, 8192, 81920)),
    Comparison("live dynamic windows of osc/rdma", "bench-live-objects", measures=["windows"],
               env=RDMA),
    Comparison("pending requests on osc/ucx over TCP", "bench-live-objects", measures=["requests"],
               env=cases.variables("osc-ucx", "ucx-tcp")),
]
if install.has_component("osc/pt2pt"):
    SUITE += accumulates("pt2pt", "created", [
        *sized(["maxloc_plain"], 1, 16, 512), *sized(
            ["maxloc_plain", "fetch_sum_strided", *DERIVED_PAIRS], 8192, 81920)])
