UNIT_TESTS += test-catalogue
test_catalogue_SOURCES = tests/common/catalogue_test.c tests/support/unit.h
test_catalogue_LDADD = libcatalogue.la -lcmocka
