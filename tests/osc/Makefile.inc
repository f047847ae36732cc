UNIT_TESTS += test-ranges
test_ranges_CPPFLAGS = $(AM_CPPFLAGS)
test_ranges_SOURCES = tests/osc/ranges_test.c osc_ucxfix/range_map.c osc_ucxfix/own/key_cache.c
test_ranges_LDADD = -lcmocka

UNIT_TESTS += test-mailbox
test_mailbox_CPPFLAGS = $(PLUGIN_CPPFLAGS)
test_mailbox_SOURCES = tests/osc/mailbox_test.c osc_ucxfix/own/mailbox.c
test_mailbox_LDADD = -lcmocka -lpthread
