# SPDX-License-Identifier: BSD-3-Clause
"""Random draws of files. HOTFIX_DRAWS is the number on each platform, and HOTFIX_SEED the seed."""
import os
import re
import shlex
import zlib

import pytest

from file_draws import SMALL_LIMITS, Platform, first_failure, parameters
from support import install

DRAWS = int(os.environ.get("HOTFIX_DRAWS", 60))
SEED = int(os.environ.get("HOTFIX_SEED", 1))


def small(**values):
    return {**SMALL_LIMITS, **parameters(**values)}


COMMON = [
    Platform("one-rank", 1, SMALL_LIMITS, share=3),
    Platform("defaults", 3),
    Platform("vulcan", 4, small(fcoll="vulcan", io="ompio")),
    Platform("two-nodes-dynamic_gen2", 3, small(fcoll="dynamic_gen2"), nodes="2,1"),
    Platform("dynamic-lockedfile", 3, small(fcoll="dynamic", sharedfp="lockedfile")),
    # It must read, and returns an error on a sequential file that is open only for writing.
    Platform("two_phase", 3, small(fcoll="two_phase"), releases="4.1", without=["sequential"]),
    Platform("threads", 2, SMALL_LIMITS, mode="threads"),
    # This component can only write, and cannot tell or move its pointer.
    Platform("sharedfp-individual", 2, small(sharedfp="individual"),
             without=["reads", "individual", "shared_seeks"]),
]
RARE = [
    Platform("two-ranks", 2, SMALL_LIMITS),
    Platform("vulcan-asynchronous", 3, small(fcoll="vulcan", fcoll_vulcan_async_io=1)),
    Platform("two-nodes-vulcan", 4, small(io_ompio_num_aggregators=2), nodes="2,2", share=0.5),
    Platform("threads-vulcan", 3, small(fcoll="vulcan"), mode="threads", share=0.5),
    # ompio locks like this on NFS, and on Lustre not at all.
    Platform("whole-file-locks", 3, small(fs_ufs_lock_algorithm=2), share=0.5),
    Platform("groups-without-locks", 4, small(fs_ufs_lock_algorithm=1, io_ompio_grouping_option=1),
             share=0.5, releases="4.1,5.0"),
    # 6.0 cannot merge such groups; see docs/files.md.
    Platform("without-locks", 4, small(fs_ufs_lock_algorithm=1, io_ompio_num_aggregators=3),
             share=0.5, releases="6.0"),
    # A nonblocking access of that many pieces takes ompio minutes.
    Platform("megabytes", 3, window=16 << 20, share=0.02,
             without=["nonblocking", "nonblocking_collective", "split"]),
]

# What ROMIO gets wrong, or does otherwise where MPI leaves a choice.
NOT_IN_ROMIO = ["short_reads", "short_counts", "short_untouched", "short_positions", "zeros",
                "early_end", "sync_read_only", "nonblocking_collective", "external32", "odd_etypes",
                "shifted_types", "shifted_views", "empty_types", "far_positions", "hints"]


def marked(platform):
    marks = [pytest.mark.releases(platform.releases)] + [pytest.mark.thorough] * (platform in RARE)
    marks += [pytest.mark.brief] * (platform.name == "vulcan")
    return pytest.param(platform, marks=marks, id=platform.name)


def assert_agrees(platform):
    # Each platform has draws of its own.
    seed = (SEED + zlib.crc32(platform.name.encode())) % (1 << 31)
    failure = first_failure(platform, seed, DRAWS)
    if failure:
        pytest.fail(failure, pytrace=False)


@pytest.mark.parametrize("platform", [marked(each) for each in COMMON + RARE])
def test_random_files(platform):
    assert_agrees(platform)


@pytest.mark.thorough
@pytest.mark.releases("5.0")
def test_the_model_of_files_agrees_with_romio():
    if not install.has_component("io/romio341"):
        pytest.skip("this install has no ROMIO")
    assert_agrees(Platform("romio", 3, parameters(io="romio341"), fixed=False,
                           without=NOT_IN_ROMIO))


@pytest.mark.stock
def test_stock_fails_a_file_draw_which_the_report_repeats():
    # Without short reads stock does not hang, which would take long.
    stock = Platform("stock", 1, fixed=False, without=["short_reads"])
    failure = first_failure(stock, SEED, 200)
    case = re.search(r"^small case: .* job-io (.*)", failure or "", re.M)
    assert case, failure
    assert stock.run(shlex.split(case[1])).verdict != "pass"
    Platform("fixed", 1).run(shlex.split(case[1])).assert_passed()
