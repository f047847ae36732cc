# SPDX-License-Identifier: BSD-3-Clause
# Connections between jobs.
reproduce_SOURCES += \
    reproducers/hook/reconnect_on_one_port.c \
    reproducers/hook/spawn_across_hosts.c

# Reductions and datatypes.
reproduce_SOURCES += \
    reproducers/hook/avx_saturated_sum.c \
    reproducers/hook/external32_formats.c \
    reproducers/hook/offset_order.c \
    reproducers/hook/local_copy_over_2g.c \
    reproducers/hook/pack_size_over_2g.c \
    reproducers/hook/real16_reductions.c \
    reproducers/hook/strided_copies.c \
    reproducers/hook/struct_over_2g.c \
    reproducers/hook/types_over_2g.c \
    reproducers/hook/unsigned_long_order.c \
    reproducers/hook/lib/large_types.h

# Topologies, bindings and constructors.
reproduce_SOURCES += \
    reproducers/hook/create_group_topology.c \
    reproducers/hook/create_group_wildcard.c \
    reproducers/hook/crossed_constructors.c \
    reproducers/hook/dist_graph_on_cart.c \
    reproducers/hook/dist_graph_reordered.c \
    reproducers/hook/fortran_neighbor_types.c \
    reproducers/hook/info_empty_value.c \
    reproducers/hook/info_outlives_session.c \
    reproducers/hook/large_bindings.c \
    reproducers/hook/lib/chain.h \
    reproducers/hook/lib/sessions.h \
    reproducers/hook/lib/widths.h \
    reproducers/hook/monitoring_ignored_arguments.c \
    reproducers/hook/neighbor_allgather_one_way.c \
    reproducers/hook/neighbor_arguments.c \
    reproducers/hook/null_empty_buffers.c \
    reproducers/hook/overlapping_idup.c \
    reproducers/hook/proc_null_arguments.c \
    reproducers/hook/session_again.c \
    reproducers/hook/topo_empty_arrays.c \
    reproducers/hook/topo_map_surplus.c

# Partitioned communication and requests.
reproduce_SOURCES += \
    reproducers/hook/isendrecv_truncation.c \
    reproducers/hook/lib/completions.c \
    reproducers/hook/lib/completions.h \
    reproducers/hook/lib/mpi_4.h \
    reproducers/hook/parrived_null.c \
    reproducers/hook/partitioned.c \
    reproducers/hook/persistent_error_frees.c \
    reproducers/hook/persistent_error_lost.c \
    reproducers/hook/waitall_error_lost.c
