/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_comm_create_group agrees on the new communicator by messages on the parent, with the
 * program's tag, so a receive of the program's can take one. We give it a private tag instead.
 *
 * Upstream: no report found. */
#include "hook_hotfix/lib/constructor_tags.h"

static __typeof__(&ompi_comm_create_group) next_create_group;

static int signal_to(int rank, int tag, ompi_communicator_t *comm)
{
    return rank == MPI_PROC_NULL
               ? OMPI_SUCCESS
               : mca_pml.pml_send(NULL, 0, MPI_BYTE, rank, tag, MCA_PML_BASE_SEND_STANDARD, comm);
}

static int await(int rank, int tag, ompi_communicator_t *comm)
{
    return rank == MPI_PROC_NULL
               ? OMPI_SUCCESS
               : mca_pml.pml_recv(NULL, 0, MPI_BYTE, rank, tag, comm, MPI_STATUS_IGNORE);
}

/* A barrier on the binary tree that stock's agreement uses, so it opens no other connection. */
static int await_all_members(ompi_communicator_t *parent, ompi_group_t *group, int tag)
{
    enum {
        UP,
        LEFT,
        RIGHT,
        LINKS
    };
    int rank = group->grp_my_rank, size = group->grp_proc_count, peers[LINKS];
    int members[LINKS] = {[UP] = rank > 0 ? (rank - 1) / 2 : MPI_PROC_NULL,
                          [LEFT] = rank < size / 2 ? 2 * rank + 1 : MPI_PROC_NULL,
                          [RIGHT] = rank < (size - 1) / 2 ? 2 * rank + 2 : MPI_PROC_NULL};
    int status =
        PMPI_Group_translate_ranks(group, LINKS, members, hotfix_comm_local_group(parent), peers);
    for (int link = LEFT; link <= RIGHT && status == OMPI_SUCCESS; link++)
        status = await(peers[link], tag, parent);
    if (status == OMPI_SUCCESS)
        status = signal_to(peers[UP], tag, parent);
    if (status == OMPI_SUCCESS)
        status = await(peers[UP], tag, parent);
    for (int link = LEFT; link <= RIGHT && status == OMPI_SUCCESS; link++)
        status = signal_to(peers[link], tag, parent);
    return status;
}

/* Threads tell their calls apart by tags, so no two tags may become one. There are private ones
 * for the lowest and the highest. */
static bool has_private_tag(int tag)
{
    int most = (int)hotfix_tags_in_eighth() / 2;
    return tag >= 0 && (tag < most || mca_pml.pml_max_tag - tag < most);
}

static int create_group(ompi_communicator_t *parent, ompi_group_t *group, int tag,
                        ompi_communicator_t **made)
{
    if (group->grp_proc_count == 1)
        return next_create_group(parent, group, tag, made);
    /* Only the pml knows which receives are pending. */
    RECORD_FINDING(FIX_create_group_wildcard, HOTFIX_EXPOSED, "a group of %d ranks",
                   group->grp_proc_count);
    if (!has_private_tag(tag) || !uses_constructor_tags(parent, FIX_create_group_wildcard))
        return next_create_group(parent, group, tag, made);

    hotfix_count(FIX_create_group_wildcard);
    int count = (int)hotfix_tags_in_eighth();
    int number = tag < count / 2 ? tag : count - 1 - (mca_pml.pml_max_tag - tag);
    int private_tag = constructor_tag(parent, CREATE_GROUP, (unsigned)number);
    *made = MPI_COMM_NULL;
    int status = await_all_members(parent, group, private_tag);
    return status == OMPI_SUCCESS ? next_create_group(parent, group, private_tag, made) : status;
}

static const char *arm(void)
{
    hotfix_require_same(hotfix_tolerates_faults());
    return NULL;
}

const struct library_fix create_group_wildcard_fix = {
    .base = {.id = FIX_create_group_wildcard, .arm = arm},
    .hooks = HOOKS({IMPORT_HOOK(ompi_comm_create_group, next_create_group, create_group)})};
