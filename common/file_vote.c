/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/file_vote.h"

#include "common/host/io_open.h"

static bool has_promise(hotfix_set fixes)
{
    hotfix_set promised = hotfix_intersection(hotfix->peer_fixes, hotfix_fixes_of(HOTFIX_IO));
    return !hotfix_is_empty(hotfix_intersection(fixes, promised));
}

hotfix_set hotfix_vote(ompi_communicator_t *comm, hotfix_set own)
{
    if (!has_promise(hotfix_fixes_for(comm)))
        return (hotfix_set){0};
    mca_coll_base_comm_coll_t *table = hotfix_comm_collectives(comm);
    int status = table->coll_allreduce(MPI_IN_PLACE, own.words, HOTFIX_SET_WORDS, MPI_UINT64_T,
                                       MPI_BAND, comm, table->coll_allreduce_module);
    return status == OMPI_SUCCESS ? own : (hotfix_set){0};
}

static int abstain_and_open(ompi_communicator_t *comm, const char *name, int mode,
                            opal_info_t *info, ompi_file_t *handle)
{
    (void)hotfix_vote(comm, (hotfix_set){0});
    return hotfix_ompio_table->io_module_file_open(comm, name, mode, info, handle);
}

void hotfix_keep_promise_to_vote(void)
{
    if (has_promise(hotfix->on) && !hotfix->votes_on_files)
        (void)hotfix_open_files_with(abstain_and_open, NULL);
}
