plugin_LTLIBRARIES += mca_pml_sync.la
mca_pml_sync_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_pml_sync_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_pml_sync_la_LIBADD = $(PLUGIN_LIBADD)
mca_pml_sync_la_SOURCES = \
    pml_sync/component.c
