plugin_LTLIBRARIES += mca_coll_safebasic.la
mca_coll_safebasic_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_coll_safebasic_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_coll_safebasic_la_LIBADD = $(PLUGIN_LIBADD)
mca_coll_safebasic_la_SOURCES = \
    coll_safebasic/component.c \
    coll_safebasic/inter_scatter.c \
    coll_safebasic/module.c coll_safebasic/module.h
