# SPDX-License-Identifier: BSD-3-Clause
# Connections between jobs.
reproduce_SOURCES += \
    reproducers/hook/reconnect_on_one_port.c \
    reproducers/hook/spawn_across_hosts.c

# Reductions and datatypes.
reproduce_SOURCES += \
    reproducers/hook/avx_saturated_sum.c \
    reproducers/hook/external32_formats.c \
    reproducers/hook/monitoring_ignored_arguments.c \
    reproducers/hook/offset_order.c \
    reproducers/hook/pack_size_over_2g.c \
    reproducers/hook/real16_reductions.c \
    reproducers/hook/struct_over_2g.c \
    reproducers/hook/types_over_2g.c \
    reproducers/hook/unsigned_long_order.c \
    reproducers/hook/lib/large_types.h

# Topologies, bindings and constructors.

# Partitioned communication and requests.
