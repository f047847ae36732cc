# SPDX-License-Identifier: BSD-3-Clause
reproduce_SOURCES += \
    reproducers/coll/alltoall_in_place.c \
    reproducers/coll/coll_empty_signature.c \
    reproducers/coll/coll_freed_handles.c \
    reproducers/coll/coll_ignored_arguments.c \
    reproducers/coll/coll_large_totals.c \
    reproducers/coll/coll_mixed_types.c \
    reproducers/coll/coll_tag_collisions.c \
    reproducers/coll/forced_reduce_order.c \
    reproducers/coll/han_rank_order.c \
    reproducers/coll/inter_ibarrier_early.c \
    reproducers/coll/inter_idle_rank_tags.c \
    reproducers/coll/inter_reduce_order.c \
    reproducers/coll/inter_reduce_scatter.c \
    reproducers/coll/inter_scatter_wait.c \
    reproducers/coll/inter_split_type.c \
    reproducers/coll/inter_vector_types.c \
    reproducers/coll/neighbor_repeated.c \
    reproducers/coll/offload_mixed_types.c \
    reproducers/coll/reduce_type_bounds.c \
    reproducers/coll/self_alltoallw_offsets.c \
    reproducers/coll/tuned_rules_order.c \
    reproducers/coll/ucc_freed_comm.c \
    reproducers/coll/guards/inter_others_wait.c \
    reproducers/coll/guards/many_inter_broadcasts.c \
    reproducers/coll/guards/offloads.c \
    reproducers/coll/guards/padded_array.c \
    reproducers/coll/lib/digits.h \
    reproducers/coll/lib/forms.h \
    reproducers/coll/lib/samples.h \
    reproducers/coll/lib/torus.h \
    reproducers/coll/lib/tuned_rules.c \
    reproducers/coll/variants/large_bruck.c \
    reproducers/coll/variants/large_counts.c \
    reproducers/coll/variants/long_mixed_broadcast.c \
    reproducers/coll/variants/overlapping_sends.c \
    reproducers/coll/variants/reduce_split_complex.c
