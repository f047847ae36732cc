reproduce_SOURCES += \
    reproducers/coll/alltoall_in_place.c \
    reproducers/coll/forms.h \
    reproducers/coll/freed_handles.c \
    reproducers/coll/ignored_arguments.c \
    reproducers/coll/inter_others_wait.c \
    reproducers/coll/inter_scatter_wait.c \
    reproducers/coll/intercomms.c \
    reproducers/coll/large_layouts.c \
    reproducers/coll/large_totals.c \
    reproducers/coll/mixed_types.c \
    reproducers/coll/neighbors.c \
    reproducers/coll/offloads.c \
    reproducers/coll/overlapping_sends.c \
    reproducers/coll/rank_placement.c \
    reproducers/coll/type_bounds.c
