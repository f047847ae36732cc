plugin_LTLIBRARIES += mca_pml_sync.la
mca_pml_sync_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_pml_sync_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_pml_sync_la_LIBADD = $(PLUGIN_LIBADD)
mca_pml_sync_la_SOURCES = \
    common/host/pml_fragments.c \
    common/host/pml_fragments.h \
    common/host/pml_hints.c \
    common/host/pml_hints.h \
    common/host/pml_requests.c \
    common/host/pml_requests.h \
    common/host/pml_tcp.c \
    common/host/pml_tcp.h \
    pml_sync/bsend_restart.c \
    pml_sync/component.c \
    pml_sync/early_messages.c \
    pml_sync/failed_receives.c \
    pml_sync/failed_receives.h \
    pml_sync/fixes.h \
    pml_sync/freed_intercomm.c \
    pml_sync/held_fragments.c \
    pml_sync/held_fragments.h \
    pml_sync/host_identity.c \
    pml_sync/host_identity.h \
    pml_sync/link_judge.c \
    pml_sync/link_judge.h \
    pml_sync/link_messages.c \
    pml_sync/link_messages.h \
    pml_sync/link_probe.c \
    pml_sync/link_probe.h \
    pml_sync/links.h \
    pml_sync/overtaking.c \
    pml_sync/parking.c \
    pml_sync/parking.h \
    pml_sync/routes.c \
    pml_sync/routes.h \
    pml_sync/sockets.c \
    pml_sync/sockets.h \
    pml_sync/tcp_crossed_links.c \
    pml_sync/tcp_links.c \
    pml_sync/tcp_peers.c \
    pml_sync/tcp_peers.h \
    pml_sync/tcp_second_address.c \
    pml_sync/truncation.c \
    pml_sync/ucx_matched_receive.c \
    pml_sync/ucx_requests.c
