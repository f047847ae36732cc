# SPDX-License-Identifier: BSD-3-Clause
reproduce_SOURCES += \
    reproducers/known/cm_bsend_restart.c \
    reproducers/known/cm_truncated_receive.c \
    reproducers/known/empty_type_truncation.c \
    reproducers/known/isendrecv_truncation.c \
    reproducers/known/lib/partitioned.c \
    reproducers/known/lib/partitioned.h \
    reproducers/known/lib/truncated.h \
    reproducers/known/lib/workaround.h \
    reproducers/known/parrived_inactive.c \
    reproducers/known/partitioned_bystander.c \
    reproducers/known/partitioned_extent.c \
    reproducers/known/partitioned_mixed_types.c \
    reproducers/known/partitioned_proc_null.c \
    reproducers/known/partitioned_same_tag.c \
    reproducers/known/partitioned_unstarted.c \
    reproducers/known/persistent_error_frees.c \
    reproducers/known/persistent_error_lost.c \
    reproducers/known/blocks_over_4g.c

dist_reproducer_DATA += reproducers/known.cases
