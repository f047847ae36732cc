plugin_LTLIBRARIES += mca_pml_sync.la
mca_pml_sync_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_pml_sync_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_pml_sync_la_LIBADD = $(PLUGIN_LIBADD)
mca_pml_sync_la_SOURCES = \
    common/host/pml_fragments.c \
    common/host/pml_fragments.h \
    common/host/pml_tcp.c \
    common/host/pml_tcp.h \
    pml_sync/component.c \
    pml_sync/early_messages.c \
    pml_sync/fixes.h \
    pml_sync/link_judge.c \
    pml_sync/link_judge.h \
    pml_sync/link_messages.c \
    pml_sync/link_messages.h \
    pml_sync/link_probe.c \
    pml_sync/link_probe.h \
    pml_sync/link_verdicts.c \
    pml_sync/link_verdicts.h \
    pml_sync/parking.c \
    pml_sync/parking.h \
    pml_sync/sockets.c \
    pml_sync/sockets.h \
    pml_sync/tcp_links.c \
    pml_sync/tcp_second_address.c
