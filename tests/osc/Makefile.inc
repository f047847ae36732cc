UNIT_TESTS += test-ranges
test_ranges_CPPFLAGS = $(AM_CPPFLAGS)
test_ranges_SOURCES = tests/osc/ranges_test.c osc_ucxfix/lib/range_map.c osc_ucxfix/lib/own_window/key_cache.c
test_ranges_LDADD = -lcmocka

UNIT_TESTS += test-mailbox
test_mailbox_CPPFLAGS = $(PLUGIN_CPPFLAGS)
test_mailbox_SOURCES = tests/osc/mailbox_test.c osc_ucxfix/lib/own_window/mailbox.c
test_mailbox_LDADD = -lcmocka -lpthread

if HAVE_UCX
check_PROGRAMS += job-ucp-device
job_ucp_device_CPPFLAGS = $(PROGRAM_CPPFLAGS) $(UCX_CPPFLAGS)
job_ucp_device_LDFLAGS = $(PROGRAM_LDFLAGS) -export-dynamic
job_ucp_device_LDADD = libharness.la -lmpi -ldl
job_ucp_device_SOURCES = tests/osc/ucp_device.c reproducers/osc/lib/windows.c
endif
