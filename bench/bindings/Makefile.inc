# SPDX-License-Identifier: BSD-3-Clause
BENCHMARKS += bench-bindings
bench_bindings_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_bindings_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_bindings_LDADD = -lmpi
bench_bindings_SOURCES = bench/bindings/bindings.c
EXTRA_DIST += bench/bindings/suite.py
