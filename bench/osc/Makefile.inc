BENCHMARKS += bench-windows
bench_windows_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_windows_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_windows_LDADD = -lmpi
bench_windows_SOURCES = bench/osc/windows.c
EXTRA_DIST += bench/osc/suite.py
