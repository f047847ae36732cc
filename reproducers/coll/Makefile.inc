reproduce_SOURCES += \
    reproducers/coll/inter_scatter_wait.c
