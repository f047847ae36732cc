BENCHMARKS += bench-windows
bench_windows_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_windows_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_windows_LDADD = -lmpi
bench_windows_SOURCES = bench/osc/windows.c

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
