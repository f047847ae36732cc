# SPDX-License-Identifier: BSD-3-Clause
"""What io/safefile adds to reads and writes, in time and in memory."""
from comparison import Comparison

PROGRAM = "bench-files"
PEAKS = ["peak_contiguous_write", "peak_strided_write_all", "peak_strided_read_all",
         "peak_external32_write", "peak_external32_write_all"]
# Below three ranks ompio would not choose it.
VULCAN = {"OMPI_MCA_fcoll": "vulcan"}

SUITE = [
    Comparison("files on one rank", PROGRAM, 1),
    Comparison("files through vulcan on one rank", PROGRAM, 1, ["_all"], VULCAN, slow=True),
    Comparison("files on two ranks", PROGRAM, 2),
    Comparison("files through vulcan on two ranks", PROGRAM, 2, ["_all"], VULCAN),
    Comparison("files on four ranks", PROGRAM, 4, ["_all"], slow=True),
    *(Comparison(f"file memory for {mebibytes} MiB a rank", PROGRAM, 2, [peak],
                 {**VULCAN, "BENCH_MEBIBYTES": str(mebibytes)}, slow=True)
      for peak in PEAKS for mebibytes in (64, 256)),
]
