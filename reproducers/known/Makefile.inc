# SPDX-License-Identifier: BSD-3-Clause
reproduce_SOURCES += \
    reproducers/known/blocks_over_4g.c \
    reproducers/known/lib/workaround.h \
    reproducers/known/ofi_truncation_hang.c \
    reproducers/known/self_truncation_lost.c

dist_reproducer_DATA += reproducers/known.cases
