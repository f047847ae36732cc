# libcatalogue needs no MPI. libplugin is what every plugin carries.
noinst_LTLIBRARIES += libcatalogue.la libplugin.la

libcatalogue_la_SOURCES = \
    common/catalogue.c common/catalogue.h \
    common/fixes/all.def common/fixes/coll.def common/fixes/osc.def common/fixes/pml.def \
    common/hash.h \
    common/message.c common/message.h \
    common/peer_record.c common/peer_record.h \
    common/release.c common/release.h \
    common/switches.c common/switches.h

libplugin_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
libplugin_la_LIBADD = libcatalogue.la
libplugin_la_SOURCES = \
    common/agreement.c common/agreement.h \
    common/host/components.c common/host/components.h \
    common/host/comm_references.h \
    common/host/exchange.c common/host/exchange.h \
    common/host/headers.h \
    common/host/host.c common/host/host.h \
    common/host/pmix_calls.c common/host/pmix_calls.h \
    common/host/runtime.c common/host/runtime.h \
    common/plugin.c common/plugin.h \
    common/report.c common/report.h \
    common/roll_call.c common/roll_call.h \
    common/state.h
