# SPDX-License-Identifier: BSD-3-Clause
"""The placements and stock components on which the randomized test runs."""
from drawing import Platform
from support import cases, install

# Stock's algorithms by number. Those that serve only two ranks are left out.
TUNED = {"allgather": [1, 2, 3, 4, 5], "allgatherv": [1, 2, 3, 4], "allreduce": range(1, 7),
         "alltoall": range(1, 5), "alltoallv": [1, 2], "barrier": [1, 2, 3, 4, 6],
         "bcast": range(1, 10), "exscan": [1, 2], "gather": [1, 2, 3], "reduce": range(1, 8),
         "reduce_scatter": range(1, 5), "reduce_scatter_block": range(1, 5), "scan": [1, 2],
         "scatter": [1, 2, 3]}
if install.release_in("5.0"):
    TUNED.update(allgather=[1, 2, 3, 4, 5, 7])
if install.release_in("6.0"):
    TUNED.update(allgather=[1, 2, 3, 4, 5, 7, 8], allreduce=range(1, 8), reduce=range(1, 9))
LIBNBC = {"iallgather": [1, 2], "iallreduce": range(1, 5), "ibcast": range(1, 5),
          "iexscan": [1, 2], "ireduce": [1, 2, 3], "iscan": [1, 2]}
HAN_KINDS = ["allgather", "allreduce", "bcast", "gather", "reduce", "scatter"]


def mca(**parameters):
    return {f"OMPI_MCA_{name}": str(value) for name, value in parameters.items()}


def forced(turn):
    """Each collective takes its algorithms in turn, and cuts its data in every other one."""
    chosen = {f"coll_{component}_{kind}_algorithm": numbers[turn % len(numbers)]
              for component, table in (("tuned", TUNED), ("libnbc", LIBNBC))
              for kind, numbers in table.items()}
    segments = {f"coll_tuned_{kind}_algorithm_segmentsize": 1000 * (1 - turn % 2)
                for kind in ("allreduce", "bcast", "gather", "reduce")}
    return mca(coll_tuned_use_dynamic_rules=1, **chosen, **segments)


HAN, SYNC = cases.variables("han"), cases.variables("sync")
SIMPLE_HAN = {**HAN, **mca(**{f"coll_han_use_simple_{kind}": int(kind != "gather")
                              for kind in HAN_KINDS})}

EVERY_RANK = 2**31 - 1
# Blocks of 9 MiB, which go in pieces or straight to the root.
LARGE = ["grain=6", "grains=400000", "uneven=0"]


def over_ucc(name, setting, odd_ranks, nodes=None, **parameters):
    """On stock a call hangs unless ucc takes it on all ranks or on none. So all have plain types
    or all have derived ones, and the ignored arguments, which ucc reads, are sensible."""
    return Platform(name, 4, nodes, {**cases.variables(setting), **mca(**parameters)},
                    pinned=[f"odd_sends={odd_ranks}", f"odd_receives={odd_ranks}", "junk=0"],
                    component="coll/ucc", beyond_reach=True)


COMMON = [
    Platform("defaults", 5),
    Platform("basic", 4, env=cases.variables("basic")),
    Platform("han", 4, "2,2", HAN),
    Platform("medium-forced", 6, env=forced(2), pinned=["grains=20000"], share=0.2),
    Platform("overlapping", 4, mode="overlapping"),
    Platform("threads", 3, mode="threads"),
    over_ucc("ucc-plain", "ucc", 0),
    over_ucc("ucc-derived", "ucc", EVERY_RANK),
]
RARE = [
    Platform("overlapping-han", 4, "2,2", HAN, mode="overlapping"),
    Platform("threads-basic", 4, env=cases.variables("basic"), mode="threads"),
    over_ucc("ucc-first-plain", "ucc-first", 0),
    over_ucc("ucc-first-derived", "ucc-first", EVERY_RANK),
    over_ucc("ucc-han-plain", "ucc", 0, "2,2"),
    over_ucc("ucc-han-derived", "ucc", EVERY_RANK, "2,2"),
    over_ucc("ucc-low-plain", "ucc", 0, coll_ucc_priority=20),
    Platform("large", 4, pinned=LARGE, share=0.1),
    Platform("large-basic", 4, env=cases.variables("basic"), pinned=LARGE, share=0.1),
    Platform("large-han", 4, "2,2", HAN, pinned=LARGE, share=0.1),
    Platform("large-forced", 4, env=forced(2), pinned=LARGE, share=0.1),
    Platform("medium-han", 4, "2,2", HAN, pinned=["grains=20000"], share=0.5),
    Platform("medium-binomial", 6, env=forced(1), pinned=["grains=20000"], share=0.5),
    Platform("two-ranks", 2),
    Platform("17-ranks", 17),
    Platform("three-nodes", 6, "2,2,2", HAN),
    Platform("uneven-nodes", 6, "3,1,2", HAN),
    Platform("simple-han", 6, "3,3", SIMPLE_HAN),
    Platform("adapt", 5, env=mca(coll_adapt_priority=60)),
    Platform("sm", 4, env=mca(coll_sm_priority=60)),
    # On 6.0 coll/sync crashes in MPI_Gatherv, and the monitor in MPI_Init.
    Platform("sync", 4, env=SYNC, releases="4.1,5.0"),
    Platform("sync-basic", 4, env={**SYNC, **cases.variables("basic")}),
    Platform("sync-han", 4, "2,2", {**SYNC, **HAN}, releases="4.1,5.0"),
    # coll/monitoring sits above the plugin, and breaks on two groups.
    Platform("monitoring", 4, env=mca(pml_monitoring_enable=1), pinned=["shape=0"],
             releases="4.1,5.0"),
    Platform("ucx", 4, env=cases.variables("pml-ucx")),
    *(Platform(f"forced-{turn + 1}", 6, env=forced(turn)) for turn in range(9)),
]
