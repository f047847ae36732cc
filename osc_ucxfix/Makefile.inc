# SPDX-License-Identifier: BSD-3-Clause
plugin_LTLIBRARIES += mca_osc_ucxfix.la
mca_osc_ucxfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) $(UCX_CPPFLAGS)
mca_osc_ucxfix_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_osc_ucxfix_la_LIBADD = $(PLUGIN_LIBADD) -ldl
mca_osc_ucxfix_la_SOURCES = \
    common/host/4.1/series_osc.h \
    common/host/5.0/series_osc.h \
    common/host/6.0/series_osc.h \
    common/host/osc_blocks.c common/host/osc_blocks.h \
    common/host/osc_host.c common/host/osc_host.h \
    common/host/osc_ops.c common/host/osc_ops.h \
    common/host/osc_packing.c common/host/osc_packing.h \
    common/host/osc_private.c common/host/osc_private.h \
    common/host/osc_ucx_table.c common/host/osc_ucx_table.h \
    osc_ucxfix/component.c \
    osc_ucxfix/engine/creation.c osc_ucxfix/engine/creation.h \
    osc_ucxfix/engine/entries.c osc_ucxfix/engine/entries.h \
    osc_ucxfix/engine/fixes.c osc_ucxfix/engine/fixes.h \
    osc_ucxfix/engine/rules.c osc_ucxfix/engine/rules.h \
    osc_ucxfix/engine/selection.c osc_ucxfix/engine/selection.h \
    osc_ucxfix/lib/attachments.h \
    osc_ucxfix/lib/descriptor.h \
    osc_ucxfix/lib/findings.c osc_ucxfix/lib/findings.h \
    osc_ucxfix/lib/mutex.h \
    osc_ucxfix/lib/operation.h \
    osc_ucxfix/lib/parameters.h \
    osc_ucxfix/lib/passing.c osc_ucxfix/lib/passing.h \
    osc_ucxfix/lib/pieces.c osc_ucxfix/lib/pieces.h \
    osc_ucxfix/lib/range_map.c osc_ucxfix/lib/range_map.h \
    osc_ucxfix/lib/replacement.h \
    osc_ucxfix/lib/retype.c osc_ucxfix/lib/retype.h \
    osc_ucxfix/lib/runs.c \
    osc_ucxfix/lib/slices.c \
    osc_ucxfix/lib/stock.c osc_ucxfix/lib/stock.h \
    osc_ucxfix/lib/substitute_ops.c osc_ucxfix/lib/substitute_ops.h \
    osc_ucxfix/lib/traits.h \
    osc_ucxfix/lib/window.c osc_ucxfix/lib/window.h

# The fixes.
mca_osc_ucxfix_la_SOURCES += \
    osc_ucxfix/fixes/pt2pt_short_int.c \
    osc_ucxfix/fixes/rdma_attach_limit/fix.c \
    osc_ucxfix/fixes/rdma_attach_limit/sparse_table.c \
    osc_ucxfix/fixes/rdma_attach_limit/sparse_table.h \
    osc_ucxfix/fixes/rdma_dynamic_regions/access.c osc_ucxfix/fixes/rdma_dynamic_regions/access.h \
    osc_ucxfix/fixes/rdma_dynamic_regions/fix.c \
    osc_ucxfix/fixes/rdma_fragment_limit.c \
    osc_ucxfix/fixes/rdma_stale_key.c \
    osc_ucxfix/fixes/rdma_swap_local.c \
    osc_ucxfix/fixes/rdma_swap_lock.c \
    osc_ucxfix/fixes/rma_accumulate_layouts/derived.c \
    osc_ucxfix/fixes/rma_accumulate_layouts/fetch_first.c \
    osc_ucxfix/fixes/rma_accumulate_layouts/fix.c \
    osc_ucxfix/fixes/rma_accumulate_layouts/pairs.c \
    osc_ucxfix/fixes/rma_accumulate_layouts/rules.h \
    osc_ucxfix/fixes/rma_accumulate_layouts/touching_pairs.c \
    osc_ucxfix/fixes/rma_atomic_types.c \
    osc_ucxfix/fixes/rma_hints.c \
    osc_ucxfix/fixes/rma_progress.c \
    osc_ucxfix/fixes/rma_single_process.c \
    osc_ucxfix/fixes/rma_unequal_sizes.c \
    osc_ucxfix/fixes/ucx_attach_refcount.c \
    osc_ucxfix/fixes/ucx_dynamic_windows.c \
    osc_ucxfix/fixes/ucx_joined_jobs.c \
    osc_ucxfix/fixes/ucx_nonblocking_accumulate.c \
    osc_ucxfix/fixes/ucx_requests.c \
    osc_ucxfix/fixes/ucx_sessions.c \
    osc_ucxfix/fixes/window_without_component.c \
    osc_ucxfix/fixes/windows_on_split.c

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
