plugin_LTLIBRARIES += mca_coll_safebasic.la
mca_coll_safebasic_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_coll_safebasic_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_coll_safebasic_la_LIBADD = $(PLUGIN_LIBADD)
mca_coll_safebasic_la_SOURCES = \
    coll_safebasic/alltoall.c \
    coll_safebasic/broadcast_pieces.c \
    coll_safebasic/call.h \
    coll_safebasic/component.c \
    coll_safebasic/data.c coll_safebasic/data.h \
    coll_safebasic/direct.c \
    coll_safebasic/empty_signature.c \
    coll_safebasic/entries.c \
    coll_safebasic/fixes.h \
    coll_safebasic/forced_order.c \
    coll_safebasic/freed_handles.c coll_safebasic/freed_handles.h \
    coll_safebasic/han_rank_order.c \
    coll_safebasic/ignored_arguments.h \
    coll_safebasic/inter_barrier.c \
    coll_safebasic/inter_reduce.c \
    coll_safebasic/inter_scatter.c \
    coll_safebasic/mixed_types.c \
    coll_safebasic/module.c coll_safebasic/module.h \
    coll_safebasic/neighbors.c coll_safebasic/neighbors.h \
    coll_safebasic/offloads.c coll_safebasic/offloads.h \
    coll_safebasic/plan.c coll_safebasic/plan.h \
    coll_safebasic/reduce_pieces.c \
    coll_safebasic/reduce_scatter.c \
    coll_safebasic/reduce_type_bounds.c \
    coll_safebasic/repair.c coll_safebasic/repair.h \
    coll_safebasic/request.c \
    coll_safebasic/routine.h \
    coll_safebasic/run.c \
    coll_safebasic/stock.c coll_safebasic/stock.h \
    coll_safebasic/stock_layouts.c coll_safebasic/stock_layouts.h \
    coll_safebasic/stock_parameters.c coll_safebasic/stock_parameters.h \
    coll_safebasic/tags.c \
    coll_safebasic/views.c coll_safebasic/views.h \
    common/host/coll_request.h \
    common/host/coll_table.c common/host/coll_table.h
