# SPDX-License-Identifier: BSD-3-Clause
check_PROGRAMS += job-pml
job_pml_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_pml_LDFLAGS = $(PROGRAM_LDFLAGS)
job_pml_LDADD = libharness.la -lmpi
job_pml_SOURCES = tests/pml/outcomes.c

check_LTLIBRARIES += other_ob1.la
other_ob1_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
other_ob1_la_SOURCES = tests/pml/other_ob1.c
other_ob1_la_LDFLAGS = $(PRELOAD_LDFLAGS)
