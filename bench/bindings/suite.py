# SPDX-License-Identifier: BSD-3-Clause
"""Healthy calls of the bindings and constructors that the hook's fixes stand in front of."""
from comparison import Comparison

SUITE = [Comparison("bindings and constructors", "bench-bindings")]
