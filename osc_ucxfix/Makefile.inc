plugin_LTLIBRARIES += mca_osc_ucxfix.la
mca_osc_ucxfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_osc_ucxfix_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_osc_ucxfix_la_LIBADD = $(PLUGIN_LIBADD)
mca_osc_ucxfix_la_SOURCES = \
    common/host/osc_ucx_table.c common/host/osc_ucx_table.h \
    osc_ucxfix/attach_refcount.c \
    osc_ucxfix/component.c \
    osc_ucxfix/fixes.h \
    osc_ucxfix/selection.c osc_ucxfix/selection.h \
    osc_ucxfix/window.c osc_ucxfix/window.h
