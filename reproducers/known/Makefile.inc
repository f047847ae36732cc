reproduce_SOURCES += \
    reproducers/known/cm_bsend_restart.c \
    reproducers/known/cm_truncated_receive.c \
    reproducers/known/create_group_wildcard.c \
    reproducers/known/empty_type_truncation.c \
    reproducers/known/isendrecv_truncation.c \
    reproducers/known/lib/files.c \
    reproducers/known/lib/files.h \
    reproducers/known/lib/workaround.h \
    reproducers/known/monitoring_ignored_arguments.c \
    reproducers/known/neighbor_allgather_one_way.c \
    reproducers/known/offload_mixed_types.c \
    reproducers/known/overlapping_idup.c \
    reproducers/known/preallocate_overwrites.c \
    reproducers/known/proc_null_arguments.c \
    reproducers/known/pt2pt_short_int.c \
    reproducers/known/rdma_fragment_limit.c \
    reproducers/known/reconnect_on_one_port.c \
    reproducers/known/seek_end_view.c \
    reproducers/known/tuned_rules_bruck.c \
    reproducers/known/ucx_nonblocking_accumulate.c \
    reproducers/known/window_without_component.c \
    reproducers/known/write_all_holes.c

dist_reproducer_DATA += reproducers/known.cases
