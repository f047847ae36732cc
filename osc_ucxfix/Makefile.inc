plugin_LTLIBRARIES += mca_osc_ucxfix.la
mca_osc_ucxfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_osc_ucxfix_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_osc_ucxfix_la_LIBADD = $(PLUGIN_LIBADD)
mca_osc_ucxfix_la_SOURCES = \
    osc_ucxfix/component.c
