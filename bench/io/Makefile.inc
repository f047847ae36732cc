# SPDX-License-Identifier: BSD-3-Clause
BENCHMARKS += bench-files
bench_files_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_files_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_files_LDADD = -lmpi
bench_files_SOURCES = bench/io/files.c
EXTRA_DIST += bench/io/suite.py
