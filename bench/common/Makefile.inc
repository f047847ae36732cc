# SPDX-License-Identifier: BSD-3-Clause
BENCHMARKS += bench-lifecycle
bench_lifecycle_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_lifecycle_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_lifecycle_LDADD = -lmpi
bench_lifecycle_SOURCES = bench/common/lifecycle.c
EXTRA_DIST += bench/common/suite.py
