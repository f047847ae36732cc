# SPDX-License-Identifier: BSD-3-Clause
UNIT_TESTS += test-ranges
test_ranges_CPPFLAGS = $(AM_CPPFLAGS)
test_ranges_SOURCES = tests/osc/ranges_test.c osc_ucxfix/lib/range_map.c osc_ucxfix/lib/own_window/key_cache.c
test_ranges_LDADD = -lcmocka

UNIT_TESTS += test-mailbox
test_mailbox_CPPFLAGS = $(PLUGIN_CPPFLAGS)
test_mailbox_SOURCES = tests/osc/mailbox_test.c osc_ucxfix/lib/own_window/mailbox.c
test_mailbox_LDADD = -lcmocka -lpthread

check_PROGRAMS += job-osc-findings job-osc-strange-host
job_osc_findings_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_osc_findings_LDFLAGS = $(PROGRAM_LDFLAGS)
job_osc_findings_LDADD = libharness.la -lmpi
job_osc_findings_SOURCES = tests/osc/findings.c reproducers/osc/lib/windows.c
job_osc_strange_host_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_osc_strange_host_LDFLAGS = $(PROGRAM_LDFLAGS) -export-dynamic
job_osc_strange_host_LDADD = libharness.la -lmpi -ldl
job_osc_strange_host_SOURCES = tests/osc/strange_host.c reproducers/osc/lib/windows.c

if HAVE_UCX
check_PROGRAMS += job-ucp-device
# The UCX beside Open MPI may be older than the one that configure chose.
job_ucp_device_CPPFLAGS = $(AM_CPPFLAGS) $(UCX_CPPFLAGS) $(subst -isystem,-idirafter,$(MPI_CPPFLAGS))
job_ucp_device_LDFLAGS = $(PROGRAM_LDFLAGS) -export-dynamic
job_ucp_device_LDADD = libharness.la -lmpi -ldl
job_ucp_device_SOURCES = tests/osc/ucp_device.c reproducers/osc/lib/windows.c
endif
