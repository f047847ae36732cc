# SPDX-License-Identifier: BSD-3-Clause
# The hook carries these too.
FILE_VOTE = \
    common/file_vote.c common/file_vote.h \
    common/host/4.1/series_io.h \
    common/host/5.0/series_io.h common/host/6.0/series_io.h \
    common/host/io_open.c common/host/io_open.h
mca_hook_hotfix_la_SOURCES += $(FILE_VOTE)

plugin_LTLIBRARIES += mca_io_safefile.la
mca_io_safefile_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_io_safefile_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_io_safefile_la_LIBADD = $(PLUGIN_LIBADD) -ldl
mca_io_safefile_la_SOURCES = \
    $(FILE_VOTE) \
    common/host/io_file.c common/host/io_file.h \
    io_safefile/component.c \
    io_safefile/engine/driver.c io_safefile/engine/driver.h \
    io_safefile/engine/entries.c io_safefile/engine/entries.h \
    io_safefile/engine/files.c io_safefile/engine/files.h \
    io_safefile/lib/batches.c io_safefile/lib/batches.h \
    io_safefile/lib/call.h \
    io_safefile/lib/converting.c io_safefile/lib/converting.h \
    io_safefile/lib/descriptor.c io_safefile/lib/descriptor.h \
    io_safefile/lib/file.c io_safefile/lib/file.h \
    io_safefile/lib/findings.c io_safefile/lib/findings.h \
    io_safefile/lib/stock.c io_safefile/lib/stock.h \
    io_safefile/lib/view.c io_safefile/lib/view.h

# The fixes.
mca_io_safefile_la_SOURCES += \
    io_safefile/fixes/atomic_mode_ignored.c \
    io_safefile/fixes/external32_records.c \
    io_safefile/fixes/external32_sizes/access.c io_safefile/fixes/external32_sizes/access.h \
    io_safefile/fixes/external32_sizes/fix.c \
    io_safefile/fixes/external32_sizes/stored_type.c \
    io_safefile/fixes/external32_sizes/stored_type.h \
    io_safefile/fixes/fcoll_memory_types.c \
    io_safefile/fixes/file_names.c \
    io_safefile/fixes/file_positions.c \
    io_safefile/fixes/file_preallocate.c \
    io_safefile/fixes/file_requests/fix.c \
    io_safefile/fixes/file_requests/threads.c io_safefile/fixes/file_requests/threads.h \
    io_safefile/fixes/iread_eof.c \
    io_safefile/fixes/read_all_eof.c \
    io_safefile/fixes/read_all_uneven.c \
    io_safefile/fixes/shared_pointer_overflow.c \
    io_safefile/fixes/sharedfp_individual.c \
    io_safefile/fixes/sieved_read.c \
    io_safefile/fixes/file_sync.c \
    io_safefile/fixes/write_all_holes.c \
    io_safefile/fixes/write_all_over_2g.c \
    io_safefile/fixes/write_all_race.c \
    io_safefile/fixes/write_all_refused.c \
    io_safefile/fixes/write_refused.c
