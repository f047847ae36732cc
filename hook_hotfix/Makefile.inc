# SPDX-License-Identifier: BSD-3-Clause
plugin_LTLIBRARIES += mca_hook_hotfix.la
mca_hook_hotfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_hook_hotfix_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_hook_hotfix_la_LIBADD = $(PLUGIN_LIBADD)
mca_hook_hotfix_la_SOURCES = \
    hook_hotfix/component.c \
    hook_hotfix/engine/fixes.c hook_hotfix/engine/fixes.h \
    hook_hotfix/lib/bindings.c hook_hotfix/lib/bindings.h \
    hook_hotfix/lib/descriptor.h

# Connections between jobs.
mca_hook_hotfix_la_SOURCES += \
    hook_hotfix/fixes/reconnect_on_one_port.c \
    hook_hotfix/fixes/spawn_across_hosts.c

# Reductions and datatypes.
mca_hook_hotfix_la_SOURCES += \
    common/host/op_kernels.h \
    hook_hotfix/fixes/avx_saturated_sum.c \
    hook_hotfix/fixes/external32_formats.c \
    hook_hotfix/fixes/offset_order.c \
    hook_hotfix/fixes/local_copy_over_2g.c \
    hook_hotfix/fixes/pack_size_over_2g.c \
    hook_hotfix/fixes/real16_reductions.c \
    hook_hotfix/fixes/strided_copies.c \
    hook_hotfix/fixes/struct_over_2g.c \
    hook_hotfix/fixes/types_over_2g.c \
    hook_hotfix/fixes/unsigned_long_order.c \
    hook_hotfix/lib/kernels.h hook_hotfix/lib/signs.h hook_hotfix/lib/whole_job.h

# Topologies, bindings and constructors.
mca_hook_hotfix_la_SOURCES += \
    common/host/4.1/series_bindings.h \
    common/host/5.0/series_bindings.h \
    common/host/6.0/series_bindings.h \
    common/host/binding_widths.h \
    common/host/topologies.h \
    hook_hotfix/fixes/create_group_topology.c \
    hook_hotfix/fixes/create_group_wildcard.c \
    hook_hotfix/fixes/crossed_constructors.c \
    hook_hotfix/fixes/dist_graph_on_cart.c \
    hook_hotfix/fixes/dist_graph_reordered.c \
    hook_hotfix/fixes/fortran_neighbor_types.c \
    hook_hotfix/fixes/info_empty_value.c \
    hook_hotfix/fixes/info_outlives_session.c \
    hook_hotfix/fixes/monitoring_ignored_arguments.c \
    hook_hotfix/fixes/neighbor_allgather_one_way.c \
    hook_hotfix/fixes/neighbor_arguments/call.c \
    hook_hotfix/fixes/neighbor_arguments/call.h \
    hook_hotfix/fixes/neighbor_arguments/fix.c \
    hook_hotfix/fixes/null_empty_buffers.c \
    hook_hotfix/fixes/overlapping_idup.c \
    hook_hotfix/fixes/proc_null_arguments.c \
    hook_hotfix/fixes/session_again.c \
    hook_hotfix/fixes/topo_empty_arrays.c \
    hook_hotfix/fixes/topo_map_surplus.c \
    hook_hotfix/lib/arguments.h \
    hook_hotfix/lib/constructor_steps.h \
    hook_hotfix/lib/constructor_tags.h \
    hook_hotfix/lib/graph_modules.c \
    hook_hotfix/lib/graph_modules.h

# The fixes of bindings that take a count, once more for MPI_X_c. See common/host/binding_widths.h.
if HAVE_LARGE_BINDINGS
noinst_LTLIBRARIES += liblarge_bindings.la
mca_hook_hotfix_la_LIBADD += liblarge_bindings.la
liblarge_bindings_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) -DHOTFIX_LARGE_BINDINGS=1
liblarge_bindings_la_SOURCES = \
    hook_hotfix/fixes/neighbor_allgather_one_way.c \
    hook_hotfix/fixes/neighbor_arguments/fix.c \
    hook_hotfix/fixes/null_empty_buffers.c \
    hook_hotfix/fixes/proc_null_arguments.c
endif

# Partitioned communication and requests.
mca_hook_hotfix_la_SOURCES += \
    common/host/requests.h \
    hook_hotfix/fixes/isendrecv_truncation.c \
    hook_hotfix/fixes/parrived_null.c \
    hook_hotfix/fixes/partitioned/links.c hook_hotfix/fixes/partitioned/links.h \
    hook_hotfix/fixes/partitioned/matching.c hook_hotfix/fixes/partitioned/matching.h \
    hook_hotfix/fixes/partitioned/plans.c hook_hotfix/fixes/partitioned/plans.h \
    hook_hotfix/fixes/partitioned/requests.c hook_hotfix/fixes/partitioned/requests.h \
    hook_hotfix/fixes/partitioned/rounds.c hook_hotfix/fixes/partitioned/rounds.h \
    hook_hotfix/fixes/partitioned/partitioned.c hook_hotfix/fixes/partitioned/records.h \
    hook_hotfix/fixes/persistent_error_frees.c \
    hook_hotfix/fixes/persistent_error_lost.c \
    hook_hotfix/fixes/waitall_error_lost.c \
    hook_hotfix/lib/lost_errors.c hook_hotfix/lib/lost_errors.h
