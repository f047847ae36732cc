# SPDX-License-Identifier: BSD-3-Clause
# Reductions and datatypes.
check_PROGRAMS += job-types
job_types_CPPFLAGS = $(PLUGIN_CPPFLAGS)
job_types_LDFLAGS = $(PROGRAM_LDFLAGS)
job_types_LDADD = libharness.la -lmpi
job_types_SOURCES = tests/hook/external32.c tests/hook/predefined.c tests/hook/predefined.h \
    tests/hook/reductions.c

# Topologies, bindings and constructors.

# Partitioned communication and requests.
