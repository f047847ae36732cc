plugin_LTLIBRARIES += mca_osc_ucxfix.la
mca_osc_ucxfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) $(UCX_CPPFLAGS)
mca_osc_ucxfix_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_osc_ucxfix_la_LIBADD = $(PLUGIN_LIBADD) -ldl
mca_osc_ucxfix_la_SOURCES = \
    common/host/osc_blocks.c common/host/osc_blocks.h \
    common/host/osc_host.c common/host/osc_host.h \
    common/host/osc_ops.c common/host/osc_ops.h \
    common/host/osc_packing.c common/host/osc_packing.h \
    common/host/osc_rdma_table.c common/host/osc_rdma_table.h \
    common/host/osc_ucx_table.c common/host/osc_ucx_table.h \
    osc_ucxfix/atomics.c \
    osc_ucxfix/attach_refcount.c \
    osc_ucxfix/lib/attachments.h \
    osc_ucxfix/component.c \
    osc_ucxfix/fetch_first.c \
    osc_ucxfix/fixes.h \
    osc_ucxfix/hints.c \
    osc_ucxfix/layouts.c \
    osc_ucxfix/lib/mutex.h \
    osc_ucxfix/operation.c osc_ucxfix/lib/operation.h \
    osc_ucxfix/ordinary.c osc_ucxfix/ordinary.h \
    osc_ucxfix/pair_ops.c osc_ucxfix/pair_ops.h \
    osc_ucxfix/pairs.c \
    osc_ucxfix/parameters.h \
    osc_ucxfix/pieces.c osc_ucxfix/pieces.h \
    osc_ucxfix/progress.c \
    osc_ucxfix/lib/range_map.c osc_ucxfix/lib/range_map.h \
    osc_ucxfix/rdma_reach.c \
    osc_ucxfix/rdma_regions.c \
    osc_ucxfix/repairs.c \
    osc_ucxfix/requests.c \
    osc_ucxfix/retype.c osc_ucxfix/retype.h \
    osc_ucxfix/runs.c \
    osc_ucxfix/selection.c osc_ucxfix/selection.h \
    osc_ucxfix/sizes.c \
    osc_ucxfix/slices.c \
    osc_ucxfix/stock.h \
    osc_ucxfix/lib/window.c osc_ucxfix/lib/window.h

# Windows of our own.
mca_osc_ucxfix_la_SOURCES += \
    osc_ucxfix/lib/own_window/accumulate.c \
    osc_ucxfix/lib/own_window/active.c \
    osc_ucxfix/lib/own_window/creation.c \
    osc_ucxfix/lib/own_window/directory.h \
    osc_ucxfix/lib/own_window/dispatch.c \
    osc_ucxfix/lib/own_window/key_cache.c osc_ucxfix/lib/own_window/key_cache.h \
    osc_ucxfix/lib/own_window/lookup.c \
    osc_ucxfix/lib/own_window/own.h \
    osc_ucxfix/lib/own_window/own_window.h \
    osc_ucxfix/lib/own_window/passive.c \
    osc_ucxfix/lib/own_window/peers.c \
    osc_ucxfix/lib/own_window/regions.c \
    osc_ucxfix/lib/own_window/shared.c \
    osc_ucxfix/lib/own_window/transfer.c \
    osc_ucxfix/lib/own_window/transport.h

if HAVE_UCX
mca_osc_ucxfix_la_SOURCES += \
    osc_ucxfix/lib/own_window/checked_put.c \
    osc_ucxfix/lib/own_window/links.c \
    osc_ucxfix/lib/own_window/mailbox.c osc_ucxfix/lib/own_window/mailbox.h \
    osc_ucxfix/lib/own_window/slab.c \
    osc_ucxfix/lib/own_window/traffic.c \
    osc_ucxfix/lib/own_window/worker.c osc_ucxfix/lib/own_window/worker.h
endif
