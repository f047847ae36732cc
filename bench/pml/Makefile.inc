# SPDX-License-Identifier: BSD-3-Clause
BENCHMARKS += bench-messages
bench_messages_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_messages_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_messages_LDADD = -lmpi
bench_messages_SOURCES = bench/pml/messages.c

BENCHMARKS += bench-requests
bench_requests_CPPFLAGS = $(PROGRAM_CPPFLAGS)
bench_requests_LDFLAGS = $(PROGRAM_LDFLAGS)
bench_requests_LDADD = -lmpi
bench_requests_SOURCES = bench/pml/requests.c
EXTRA_DIST += bench/pml/suite.py
