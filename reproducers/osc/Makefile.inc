reproduce_SOURCES += \
    reproducers/osc/attach_refcount.c \
    reproducers/osc/windows.c reproducers/osc/windows.h
