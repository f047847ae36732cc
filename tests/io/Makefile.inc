# SPDX-License-Identifier: BSD-3-Clause
check_PROGRAMS += job-io
job_io_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_io_LDFLAGS = $(PROGRAM_LDFLAGS)
job_io_LDADD = libharness.la -lmpi -lpthread
job_io_SOURCES = \
    tests/io/draws/chance.c tests/io/draws/chance.h \
    tests/io/draws/contents.c tests/io/draws/draw.h \
    tests/io/draws/layout.c tests/io/draws/layout.h \
    tests/io/draws/main.c \
    tests/io/draws/steps.c \
    tests/io/draws/transfers.c \
    tests/io/draws/views.c \
    tests/io/forms.c tests/io/forms.h \
    tests/io/refused.c
