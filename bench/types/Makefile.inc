# SPDX-License-Identifier: BSD-3-Clause
BENCHMARKS += bench-types
bench_types_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_types_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_types_LDADD = -lmpi
bench_types_SOURCES = bench/types/types.c
EXTRA_DIST += bench/types/suite.py
