reproduce_SOURCES += \
    reproducers/pml/every_link.c \
    reproducers/pml/first_messages.c \
    reproducers/pml/idup_is_local.c \
    reproducers/pml/pattern.h

dist_reproducer_SCRIPTS += reproducers/pml/on-network

reproducer_LTLIBRARIES += early-injector.la
early_injector_la_SOURCES = reproducers/pml/early_injector.c
early_injector_la_LDFLAGS = -module -avoid-version -shared
early_injector_la_LIBADD = -ldl
