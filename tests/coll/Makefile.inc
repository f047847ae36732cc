# SPDX-License-Identifier: BSD-3-Clause
check_PROGRAMS += coll-draws
coll_draws_CPPFLAGS = $(PROGRAM_CPPFLAGS)
coll_draws_LDFLAGS = $(PROGRAM_LDFLAGS)
coll_draws_LDADD = libharness.la -lmpi -lpthread
coll_draws_SOURCES = \
    tests/coll/draws/buffer.c tests/coll/draws/buffer.h \
    tests/coll/draws/call.c tests/coll/draws/call.h \
    tests/coll/draws/draw.c tests/coll/draws/draw.h \
    tests/coll/draws/lane.c tests/coll/draws/lane.h \
    tests/coll/draws/main.c \
    tests/coll/draws/members.c tests/coll/draws/members.h \
    tests/coll/draws/reference.c tests/coll/draws/reference.h

check_PROGRAMS += job-coll
job_coll_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_coll_LDFLAGS = $(PROGRAM_LDFLAGS) -Wl,--export-dynamic-symbol=ucc_collective_init
job_coll_LDADD = libharness.la -lmpi
job_coll_SOURCES = tests/coll/errors.c tests/coll/findings.c tests/coll/healthy.c \
    tests/coll/ucc_calls.c
