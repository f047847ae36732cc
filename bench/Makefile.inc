# SPDX-License-Identifier: BSD-3-Clause
# Benchmarks are built only by "make bench".
BENCHMARKS =
include bench/common/Makefile.inc
include bench/bindings/Makefile.inc
include bench/coll/Makefile.inc
include bench/io/Makefile.inc
include bench/osc/Makefile.inc
include bench/pml/Makefile.inc
include bench/types/Makefile.inc
EXTRA_DIST += bench/report/read_log.py
EXTRA_PROGRAMS += $(BENCHMARKS)
CLEANFILES += $(BENCHMARKS)
EXTRA_DIST += bench/run bench/comparison.py bench/instructions.py bench/memory.h bench/plot \
    bench/timing.h

.PHONY: bench
bench: stage $(BENCHMARKS)
	@$(TEST_ENVIRONMENT) $(PYTHON) '$(abs_srcdir)/bench/run' $(BENCH_ARGS)
