# SPDX-License-Identifier: BSD-3-Clause
BENCHMARKS += bench-windows
bench_windows_CPPFLAGS = $(PROGRAM_CPPFLAGS) $(UCX_CPPFLAGS)
bench_windows_LDFLAGS = $(PROGRAM_LDFLAGS) -export-dynamic
bench_windows_LDADD = -lmpi -ldl
bench_windows_SOURCES = bench/osc/windows.c $(PRETEND_GPU)

BENCHMARKS += bench-dynamic-costs
bench_dynamic_costs_CPPFLAGS = $(bench_windows_CPPFLAGS)
bench_dynamic_costs_LDFLAGS = $(bench_windows_LDFLAGS)
bench_dynamic_costs_LDADD = $(bench_windows_LDADD)
bench_dynamic_costs_SOURCES = bench/osc/dynamic_costs.c $(PRETEND_GPU)

if HAVE_UCX
PRETEND_GPU = bench/osc/pretend_gpu.c
endif

BENCHMARKS += bench-accumulates
bench_accumulates_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_accumulates_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_accumulates_LDADD = -lmpi
bench_accumulates_SOURCES = bench/osc/accumulates.c

BENCHMARKS += bench-live-objects
bench_live_objects_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_live_objects_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_live_objects_LDADD = -lmpi
bench_live_objects_SOURCES = bench/osc/live_objects.c
EXTRA_DIST += bench/osc/suite.py
