# SPDX-License-Identifier: BSD-3-Clause
reproduce_SOURCES += \
    reproducers/stacks/device_collectives.c \
    reproducers/stacks/device_memory.c \
    reproducers/stacks/device_memory.h \
    reproducers/stacks/device_one_sided.c \
    reproducers/stacks/lost_rank.c
