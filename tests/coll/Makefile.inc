check_PROGRAMS += coll-draws
coll_draws_CPPFLAGS = $(PROGRAM_CPPFLAGS)
coll_draws_LDFLAGS = $(PROGRAM_LDFLAGS)
coll_draws_LDADD = libharness.la -lmpi
coll_draws_SOURCES = \
    tests/coll/draws/buffer.c tests/coll/draws/buffer.h \
    tests/coll/draws/call.c tests/coll/draws/call.h \
    tests/coll/draws/draw.c tests/coll/draws/draw.h \
    tests/coll/draws/main.c \
    tests/coll/draws/members.c tests/coll/draws/members.h \
    tests/coll/draws/reference.c tests/coll/draws/reference.h
