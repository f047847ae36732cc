/* The fixes, by file. repair.c says which calls each one sees, and in what order. */
#ifndef SAFEBASIC_FIXES_H
#define SAFEBASIC_FIXES_H

#include "coll_safebasic/repair.h"

/* alltoall.c */
enum outcome safebasic_fix_alltoall_in_place(struct repair *repair);
enum outcome safebasic_fix_backward_blocks(struct repair *repair);
enum outcome safebasic_fix_self_alltoallw(struct repair *repair);

/* broadcast_pieces.c. False, on every rank, if the call cannot go in pieces. */
bool safebasic_broadcast_in_pieces(struct repair *repair);

/* direct.c */
enum outcome safebasic_fix_inter_vectors(struct repair *repair);
enum outcome safebasic_send_directly(struct repair *repair);

/* empty_signature.c */
enum outcome safebasic_fix_empty_signature(struct repair *repair);

/* forced_order.c */
enum outcome safebasic_fix_forced_order(struct repair *repair);

/* han_rank_order.c */
enum outcome safebasic_fix_han_rank_order(struct repair *repair);
enum outcome safebasic_fix_han_in_place(struct repair *repair);
void safebasic_bypass_han(struct repair *repair);

/* inter_barrier.c, inter_reduce.c and inter_scatter.c */
enum outcome safebasic_fix_inter_barrier(struct repair *repair);
enum outcome safebasic_fix_inter_in_place(struct repair *repair);
enum outcome safebasic_fix_inter_reduce_order(struct repair *repair);
enum outcome safebasic_fix_inter_scatter(struct repair *repair);

/* mixed_types.c */
enum outcome safebasic_fix_mixed_types(struct repair *repair);
enum outcome safebasic_fix_mixed_allgatherv(struct repair *repair);
enum outcome safebasic_fix_large_blocks(struct repair *repair);

/* neighbors.c */
enum outcome safebasic_fix_repeated_neighbors(struct repair *repair);
enum outcome safebasic_fix_neighbor_tags(struct repair *repair);
enum outcome safebasic_fix_empty_edges(struct repair *repair);

/* reduce_pieces.c */
enum outcome safebasic_reduce_in_pieces(struct repair *repair);

/* reduce_scatter.c */
enum outcome safebasic_fix_inter_reduce_scatter(struct repair *repair);
enum outcome safebasic_fix_large_reduce_scatter(struct repair *repair);
enum outcome safebasic_reduce_in_chunks(struct repair *repair, size_t total);

/* reduce_type_bounds.c */
enum outcome safebasic_fix_reduce_type_bounds(struct repair *repair);

/* tags.c */
enum outcome safebasic_fix_reserved_tags(struct repair *repair);
enum outcome safebasic_fix_idle_rank_tags(struct repair *repair);
void safebasic_set_tag_alarm(safebasic_module_t *module);

/* The tag for an algorithm of ours, which in a nonblocking form takes the communicator's next. */
int safebasic_take_tag(const struct call *call, int blocking_tag);

/* What goes with such a tag on the local communicator of an intercommunicator. */
int safebasic_local_tag(const struct call *call, int tag);

/* Whether the pml keeps fewer bits of a tag than the collective framework uses. */
static inline bool safebasic_tags_are_narrow(void)
{
    return mca_pml.pml_max_tag < (1 << 30) - 1;
}

#endif
