# SPDX-License-Identifier: BSD-3-Clause
reproduce_SOURCES += \
    reproducers/osc/pt2pt_short_int.c \
    reproducers/osc/rdma_attach_limit.c \
    reproducers/osc/rdma_dynamic_regions.c \
    reproducers/osc/rdma_fragment_limit.c \
    reproducers/osc/rdma_stale_key.c \
    reproducers/osc/rdma_swap_local.c \
    reproducers/osc/rdma_swap_lock.c \
    reproducers/osc/rma_accumulate_layouts.c \
    reproducers/osc/rma_atomic_types.c \
    reproducers/osc/rma_hints.c \
    reproducers/osc/rma_progress.c \
    reproducers/osc/rma_single_process.c \
    reproducers/osc/rma_unequal_sizes.c \
    reproducers/osc/ucx_attach_refcount.c \
    reproducers/osc/ucx_dynamic_windows.c \
    reproducers/osc/ucx_joined_jobs.c \
    reproducers/osc/ucx_nonblocking_accumulate.c \
    reproducers/osc/ucx_requests.c \
    reproducers/osc/ucx_sessions.c \
    reproducers/osc/window_without_component.c \
    reproducers/osc/windows_on_split.c \
    reproducers/osc/guards/lock_all_order.c \
    reproducers/osc/lib/contention.c \
    reproducers/osc/lib/contention.h \
    reproducers/osc/lib/elements.c \
    reproducers/osc/lib/elements.h \
    reproducers/osc/lib/exchange.c \
    reproducers/osc/lib/exchange.h \
    reproducers/osc/lib/model.c \
    reproducers/osc/lib/model.h \
    reproducers/osc/lib/regions.c \
    reproducers/osc/lib/regions.h \
    reproducers/osc/lib/trial.c \
    reproducers/osc/lib/trial.h \
    reproducers/osc/lib/windows.c \
    reproducers/osc/lib/windows.h \
    reproducers/osc/variants/concurrent_attach.c \
    reproducers/osc/variants/contended_updates.c \
    reproducers/osc/variants/footprints.c \
    reproducers/osc/variants/large_counts.c \
    reproducers/osc/variants/linked_list.c \
    reproducers/osc/variants/long_accumulates.c \
    reproducers/osc/variants/many_regions.c \
    reproducers/osc/variants/many_windows.c \
    reproducers/osc/variants/pair_layouts.c \
    reproducers/osc/variants/random_epochs.c \
    reproducers/osc/variants/request_timing.c

reproducer_LTLIBRARIES += pause-injector.la
pause_injector_la_SOURCES = reproducers/osc/pause_injector.c
pause_injector_la_LDFLAGS = -module -avoid-version -shared
pause_injector_la_LIBADD = -ldl
