/* SPDX-License-Identifier: BSD-3-Clause */
/* All ranks append to one list at once, attaching each element as they make it. Afterwards the list
 * holds every element once, each rank's in order. Argument: the elements of each rank. */
#include "reproducers/osc/lib/windows.h"

#include <stddef.h>

/* An address in the low bits, and the rank above it. 0 is none. */
typedef uint64_t node_id;

enum {
    RANK_SHIFT = 52
};

struct node {
    node_id next;
    uint64_t serial;
};

static MPI_Win win;

static int rank_of(node_id node)
{
    return (int)(node >> RANK_SHIFT);
}

static MPI_Aint address_of(node_id node)
{
    return (MPI_Aint)(node & ((UINT64_C(1) << RANK_SHIFT) - 1));
}

static node_id new_node(uint64_t serial)
{
    struct node *node = scratch(1, sizeof *node);
    node->serial = serial;
    MUST(MPI_Win_attach(win, node, sizeof *node));
    return (node_id)world_rank << RANK_SHIFT | (uintptr_t)node;
}

static void append(node_id tail, node_id new)
{
    const node_id none = 0;
    for (node_id next; tail; tail = next) {
        MUST(MPI_Compare_and_swap(&new, &none, &next, MPI_UINT64_T, rank_of(tail), address_of(tail),
                                  win));
        MUST(MPI_Win_flush(rank_of(tail), win));
    }
}

static void walk(node_id at, uint64_t each)
{
    uint64_t *seen = scratch((size_t)world_size, sizeof *seen);
    for (struct node node; at; at = node.next) {
        MUST(MPI_Get(&node, 2, MPI_UINT64_T, rank_of(at), address_of(at), 2, MPI_UINT64_T, win));
        MUST(MPI_Win_flush(rank_of(at), win));
        if (node.serial)
            EXPECT_EQUAL(node.serial, ++seen[rank_of(at)]);
    }
    for (int rank = 0; rank < world_size; rank++)
        EXPECT_EQUAL(seen[rank], each);
}

REPRODUCER(linked_list)
{
    uint64_t each = (uint64_t)number_argument(0, 100);
    win = dynamic_window();
    node_id head = world_rank == 0 ? new_node(0) : 0;
    MUST(MPI_Bcast(&head, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD));
    MUST(MPI_Win_lock_all(0, win));
    reach_defect();
    node_id tail = head;
    for (uint64_t serial = 1; serial <= each; serial++) {
        node_id new = new_node(serial);
        MUST(MPI_Win_sync(win));
        append(tail, new);
        tail = new;
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    walk(head, each);
    MUST(MPI_Win_unlock_all(win));
    MUST(MPI_Win_free(&win));
}
