# SPDX-License-Identifier: BSD-3-Clause
plugin_LTLIBRARIES += mca_pml_sync.la
mca_pml_sync_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_pml_sync_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_pml_sync_la_LIBADD = $(PLUGIN_LIBADD)
mca_pml_sync_la_SOURCES = \
    common/host/4.1/series_pml.h \
    common/host/5.0/series_pml.h \
    common/host/6.0/series_pml.h \
    common/host/pml_fragments.h \
    common/host/pml_requests.c \
    common/host/pml_requests.h \
    common/host/pml_tcp.c \
    common/host/pml_tcp.h \
    pml_sync/component.c \
    pml_sync/engine/fixes.c \
    pml_sync/engine/fixes.h \
    pml_sync/engine/hooks.c \
    pml_sync/engine/hooks.h \
    pml_sync/fixes/bsend_restart.c \
    pml_sync/fixes/cm_bsend_restart.c \
    pml_sync/fixes/cm_truncated_receive.c \
    pml_sync/fixes/early_group_message.c \
    pml_sync/fixes/early_message.c \
    pml_sync/fixes/empty_type_truncation.c \
    pml_sync/fixes/freed_comm_error.c \
    pml_sync/fixes/freed_comm_pending/freed_comm_pending.c \
    pml_sync/fixes/freed_comm_pending/observing.c \
    pml_sync/fixes/freed_comm_pending/observing.h \
    pml_sync/fixes/freed_intercomm.c \
    pml_sync/fixes/imrecv_error_handler.c \
    pml_sync/fixes/overtaking_hint.c \
    pml_sync/fixes/sm_two_senders.c \
    pml_sync/fixes/tcp_bad_link.c \
    pml_sync/fixes/tcp_crossed_links.c \
    pml_sync/fixes/tcp_second_address.c \
    pml_sync/fixes/tcp_silent_link.c \
    pml_sync/fixes/truncated_receive.c \
    pml_sync/lib/descriptor.h \
    pml_sync/lib/parameters.c \
    pml_sync/lib/parameters.h \
    pml_sync/lib/parking.c \
    pml_sync/lib/parking.h \
    pml_sync/lib/requests.c \
    pml_sync/lib/requests.h \
    pml_sync/lib/tcp/attempts.c \
    pml_sync/lib/tcp/attempts.h \
    pml_sync/lib/tcp/held_fragments.c \
    pml_sync/lib/tcp/held_fragments.h \
    pml_sync/lib/tcp/host_identity.c \
    pml_sync/lib/tcp/host_identity.h \
    pml_sync/lib/tcp/judgements.c \
    pml_sync/lib/tcp/judgements.h \
    pml_sync/lib/tcp/links.h \
    pml_sync/lib/tcp/messages.c \
    pml_sync/lib/tcp/messages.h \
    pml_sync/lib/tcp/peers.c \
    pml_sync/lib/tcp/peers.h \
    pml_sync/lib/tcp/probes.c \
    pml_sync/lib/tcp/probes.h \
    pml_sync/lib/tcp/routes.c \
    pml_sync/lib/tcp/routes.h \
    pml_sync/lib/tcp/sockets.c \
    pml_sync/lib/tcp/sockets.h \
    pml_sync/lib/tcp/steering.c \
    pml_sync/lib/tcp/steering.h
