# SPDX-License-Identifier: BSD-3-Clause
check_LTLIBRARIES += file_faults.la
file_faults_la_SOURCES = tests/tool/file_faults.c
file_faults_la_LDFLAGS = $(PRELOAD_LDFLAGS)

check_LTLIBRARIES += mca_osc_site.la
mca_osc_site_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_osc_site_la_SOURCES = tests/tool/site_component.c
mca_osc_site_la_LDFLAGS = $(PRELOAD_LDFLAGS)

check_PROGRAMS += job-edit-parameters
job_edit_parameters_CPPFLAGS = $(AM_CPPFLAGS)
job_edit_parameters_LDADD = libcatalogue.la
job_edit_parameters_SOURCES = tests/tool/edit_parameters.c \
    tool/lib/files.c tool/site/parameter_file.c tool/lib/support.c
