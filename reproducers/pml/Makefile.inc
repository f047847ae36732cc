reproduce_SOURCES += \
    reproducers/pml/bsend_restart.c \
    reproducers/pml/changing_network.c \
    reproducers/pml/crossed_links.c \
    reproducers/pml/every_link.c \
    reproducers/pml/first_messages.c \
    reproducers/pml/freed_comm_pending.c \
    reproducers/pml/idup_is_local.c \
    reproducers/pml/lost_peer.c \
    reproducers/pml/not_fixed.c \
    reproducers/pml/overtaking_hint.c \
    reproducers/pml/pattern.h \
    reproducers/pml/receive_error_handler.c \
    reproducers/pml/receive_forms.c \
    reproducers/pml/receive_forms.h \
    reproducers/pml/threads_at_once.c \
    reproducers/pml/truncated_receive.c

dist_reproducer_SCRIPTS += reproducers/pml/on-network

reproducer_LTLIBRARIES += early-injector.la
early_injector_la_SOURCES = reproducers/pml/early_injector.c
early_injector_la_LDFLAGS = -module -avoid-version -shared
early_injector_la_LIBADD = -ldl
