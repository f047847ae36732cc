# SPDX-License-Identifier: BSD-3-Clause
"""The kernels of reductions, external32 and the constructors of datatypes."""
from comparison import Comparison

# The budget for a reduction of 8 KiB or more is 1.05 times stock's time.
SUITE = [Comparison("reductions and datatypes", "bench-types", 1)]
