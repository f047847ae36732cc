# SPDX-License-Identifier: BSD-3-Clause
reproduce_SOURCES += \
    reproducers/pml/bsend_restart.c \
    reproducers/pml/cm_bsend_restart.c \
    reproducers/pml/cm_truncated_receive.c \
    reproducers/pml/early_group_message.c \
    reproducers/pml/early_message.c \
    reproducers/pml/empty_type_truncation.c \
    reproducers/pml/freed_comm_error.c \
    reproducers/pml/freed_comm_pending.c \
    reproducers/pml/freed_intercomm.c \
    reproducers/pml/imrecv_error_handler.c \
    reproducers/pml/overtaking_hint.c \
    reproducers/pml/sm_two_senders.c \
    reproducers/pml/tcp_bad_link.c \
    reproducers/pml/tcp_crossed_links.c \
    reproducers/pml/tcp_second_address.c \
    reproducers/pml/tcp_silent_link.c \
    reproducers/pml/truncated_receive.c \
    reproducers/pml/guards/abandoned_messages.c \
    reproducers/pml/guards/idup_is_local.c \
    reproducers/pml/lib/constructors.c \
    reproducers/pml/lib/constructors.h \
    reproducers/pml/lib/empty_receives.h \
    reproducers/pml/lib/error_handlers.c \
    reproducers/pml/lib/error_handlers.h \
    reproducers/pml/lib/links.c \
    reproducers/pml/lib/links.h \
    reproducers/pml/lib/pattern.h \
    reproducers/pml/lib/receive_forms.c \
    reproducers/pml/lib/receive_forms.h \
    reproducers/pml/lib/side_channel.h \
    reproducers/pml/variants/changing_network.c \
    reproducers/pml/variants/every_link.c \
    reproducers/pml/variants/lost_peer.c \
    reproducers/pml/variants/threads_at_once.c

dist_reproducer_SCRIPTS += reproducers/pml/on-network

reproducer_LTLIBRARIES += early-injector.la
early_injector_la_SOURCES = reproducers/pml/early_injector.c
early_injector_la_LDFLAGS = -module -avoid-version -shared
early_injector_la_LIBADD = -ldl
