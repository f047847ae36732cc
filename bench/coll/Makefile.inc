# SPDX-License-Identifier: BSD-3-Clause
BENCHMARKS += bench-coll
bench_coll_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_coll_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_coll_LDADD = -lmpi
bench_coll_SOURCES = bench/coll/calls.c bench/coll/calls.h bench/coll/main.c
EXTRA_DIST += bench/coll/suite.py
