# SPDX-License-Identifier: BSD-3-Clause
reproduce_SOURCES += \
    reproducers/io/atomic_mode_ignored.c \
    reproducers/io/device_files.c \
    reproducers/io/external32_records.c \
    reproducers/io/external32_sizes.c \
    reproducers/io/fcoll_memory_types.c \
    reproducers/io/file_names.c \
    reproducers/io/file_positions.c \
    reproducers/io/file_preallocate.c \
    reproducers/io/file_requests.c \
    reproducers/io/iread_eof.c \
    reproducers/io/large_file_counts.c \
    reproducers/io/lib/files.c \
    reproducers/io/lib/files.h \
    reproducers/io/lib/forms.c \
    reproducers/io/lib/forms.h \
    reproducers/io/mixed_ranks.c \
    reproducers/io/read_all_eof.c \
    reproducers/io/read_all_uneven.c \
    reproducers/io/shared_pointer_overflow.c \
    reproducers/io/sharedfp_individual.c \
    reproducers/io/sieved_read.c \
    reproducers/io/file_sync.c \
    reproducers/io/threads_on_files.c \
    reproducers/io/write_all_holes.c \
    reproducers/io/write_all_over_2g.c \
    reproducers/io/write_all_race.c \
    reproducers/io/write_all_refused.c \
    reproducers/io/write_refused.c

dist_reproducer_DATA += reproducers/io.cases

reproducer_LTLIBRARIES += write-injector.la
write_injector_la_SOURCES = reproducers/io/write_injector.c
write_injector_la_LDFLAGS = -module -avoid-version -shared
write_injector_la_LIBADD = -ldl
