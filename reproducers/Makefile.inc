# SPDX-License-Identifier: BSD-3-Clause
noinst_LTLIBRARIES += libharness.la
libharness_la_CPPFLAGS = $(PROGRAM_CPPFLAGS)
libharness_la_LIBADD = -ldl
libharness_la_SOURCES = reproducers/harness.c reproducers/harness.h \
    reproducers/verdict.c reproducers/verdict.h

reproducer_PROGRAMS += reproduce
reproduce_CPPFLAGS = $(PROGRAM_CPPFLAGS)
reproduce_LDFLAGS = $(PROGRAM_LDFLAGS)
reproduce_LDADD = libharness.la -lmpi -lm -ldl
reproduce_SOURCES =

dist_reproducer_DATA += reproducers/settings.txt reproducers/hook.cases \
    reproducers/coll.cases reproducers/osc.cases reproducers/pml.cases reproducers/stacks.cases
dist_reproducer_SCRIPTS += reproducers/on-nodes reproducers/with-ulfm reproducers/with-verbs

include reproducers/coll/Makefile.inc
include reproducers/hook/Makefile.inc
include reproducers/io/Makefile.inc
include reproducers/known/Makefile.inc
include reproducers/osc/Makefile.inc
include reproducers/pml/Makefile.inc
include reproducers/stacks/Makefile.inc
