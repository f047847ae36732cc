# SPDX-License-Identifier: BSD-3-Clause
plugin_LTLIBRARIES += mca_coll_safebasic.la
mca_coll_safebasic_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_coll_safebasic_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_coll_safebasic_la_LIBADD = $(PLUGIN_LIBADD)
mca_coll_safebasic_la_SOURCES = \
    coll_safebasic/component.c \
    coll_safebasic/engine/entries.c coll_safebasic/engine/entries.h \
    coll_safebasic/engine/findings.c coll_safebasic/engine/findings.h \
    coll_safebasic/engine/fixes.c coll_safebasic/engine/fixes.h \
    coll_safebasic/engine/long_path.c coll_safebasic/engine/long_path.h \
    coll_safebasic/engine/module.c coll_safebasic/engine/module.h \
    coll_safebasic/engine/offloads.c coll_safebasic/engine/offloads.h \
    coll_safebasic/engine/short_path.h \
    coll_safebasic/engine/traits.h \
    coll_safebasic/fixes/alltoall_in_place.c \
    coll_safebasic/fixes/coll_empty_signature.c \
    coll_safebasic/fixes/coll_freed_handles.c coll_safebasic/fixes/coll_freed_handles.h \
    coll_safebasic/fixes/coll_ignored_arguments.c coll_safebasic/fixes/coll_ignored_arguments.h \
    coll_safebasic/fixes/coll_large_totals.c \
    coll_safebasic/fixes/coll_mixed_types/fix.c \
    coll_safebasic/fixes/coll_mixed_types/rules.h \
    coll_safebasic/fixes/coll_mixed_types/scratch.c \
    coll_safebasic/fixes/coll_mixed_types/segments.c \
    coll_safebasic/fixes/coll_mixed_types/sides.c \
    coll_safebasic/fixes/coll_tag_collisions.c \
    coll_safebasic/fixes/forced_reduce_order.c \
    coll_safebasic/fixes/han_rank_order.c \
    coll_safebasic/fixes/inter_ibarrier_early.c \
    coll_safebasic/fixes/inter_idle_rank_tags.c \
    coll_safebasic/fixes/inter_reduce_order.c \
    coll_safebasic/fixes/inter_reduce_scatter.c \
    coll_safebasic/fixes/inter_scatter_wait.c \
    coll_safebasic/fixes/inter_split_type.c \
    coll_safebasic/fixes/inter_vector_types.c \
    coll_safebasic/fixes/neighbor_repeated.c \
    coll_safebasic/fixes/offload_mixed_types.c \
    coll_safebasic/fixes/reduce_type_bounds.c \
    coll_safebasic/fixes/self_alltoallw_offsets.c \
    coll_safebasic/fixes/tuned_rules_order.c \
    coll_safebasic/fixes/ucc_freed_comm.c \
    coll_safebasic/lib/call.h \
    coll_safebasic/lib/chunks.c coll_safebasic/lib/chunks.h \
    coll_safebasic/lib/data.c coll_safebasic/lib/data.h \
    coll_safebasic/lib/descriptor.h \
    coll_safebasic/lib/direct.c coll_safebasic/lib/direct.h \
    coll_safebasic/lib/han.c coll_safebasic/lib/han.h \
    coll_safebasic/lib/handles.c coll_safebasic/lib/handles.h \
    coll_safebasic/lib/module.h \
    coll_safebasic/lib/names.c coll_safebasic/lib/names.h \
    coll_safebasic/lib/neighbors.c coll_safebasic/lib/neighbors.h \
    coll_safebasic/lib/ordered_tree.c coll_safebasic/lib/ordered_tree.h \
    coll_safebasic/lib/plan.c coll_safebasic/lib/plan.h \
    coll_safebasic/lib/repair.h \
    coll_safebasic/lib/request.c \
    coll_safebasic/lib/run.c \
    coll_safebasic/lib/stock.c coll_safebasic/lib/stock.h \
    coll_safebasic/lib/stock_layouts.c coll_safebasic/lib/stock_layouts.h \
    coll_safebasic/lib/stock_parameters.c coll_safebasic/lib/stock_parameters.h \
    coll_safebasic/lib/stock_request.c coll_safebasic/lib/stock_request.h \
    coll_safebasic/lib/tags.c coll_safebasic/lib/tags.h \
    coll_safebasic/lib/tuned.c coll_safebasic/lib/tuned.h \
    coll_safebasic/lib/views.c coll_safebasic/lib/views.h \
    common/host/4.1/series_coll.h \
    common/host/5.0/series_coll.h \
    common/host/6.0/series_coll.h \
    common/host/coll_facts.h \
    common/host/coll_nodes.c common/host/coll_nodes.h \
    common/host/coll_request.h \
    common/host/coll_table.c common/host/coll_table.h \
    common/host/coll_tuned.h common/host/coll_tuned_rules.h
