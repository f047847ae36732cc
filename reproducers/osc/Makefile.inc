reproduce_SOURCES += \
    reproducers/osc/attach_refcount.c \
    reproducers/osc/communicators.c \
    reproducers/osc/concurrent_attach.c \
    reproducers/osc/contended_updates.c \
    reproducers/osc/dynamic_regions.c \
    reproducers/osc/elements.c reproducers/osc/elements.h \
    reproducers/osc/footprints.c \
    reproducers/osc/linked_list.c \
    reproducers/osc/lock_order.c \
    reproducers/osc/long_accumulates.c \
    reproducers/osc/many_windows.c \
    reproducers/osc/model.c reproducers/osc/model.h \
    reproducers/osc/pair_layouts.c \
    reproducers/osc/pending_requests.c \
    reproducers/osc/request_timing.c \
    reproducers/osc/sweeps.c \
    reproducers/osc/trial.c reproducers/osc/trial.h \
    reproducers/osc/window_progress.c \
    reproducers/osc/windows.c reproducers/osc/windows.h
