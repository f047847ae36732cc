/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/coll_nodes.h"

#include "common/host/runtime.h"
#include "common/lib/checksum.h"
#include "common/lib/map.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* For each rank of this job, a checksum of its node's name, or 0 before it is looked up. */
static uint64_t *known_nodes;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int hotfix_coll_first_on_node(ompi_communicator_t *comm)
{
    ompi_proc_t **members = hotfix_comm_local_group(comm)->grp_proc_pointers;
    for (int rank = 0; rank < comm->c_my_rank; rank++)
        if (!ompi_proc_is_sentinel(members[rank]) &&
            OPAL_PROC_ON_LOCAL_NODE(members[rank]->super.proc_flags))
            return rank;
    return comm->c_my_rank;
}

/* 0 if it is not known. */
static uint64_t node_of(opal_process_name_t process)
{
    if (!known_nodes)
        known_nodes = calloc(hotfix_runtime_job_size(), sizeof *known_nodes);
    if (!known_nodes || process.jobid != hotfix_runtime_self().jobid ||
        process.vpid >= hotfix_runtime_job_size())
        return 0;
    if (!known_nodes[process.vpid]) {
        char *name = hotfix_runtime_hostname(process);
        if (name)
            known_nodes[process.vpid] = hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, name, strlen(name));
        free(name);
    }
    return known_nodes[process.vpid];
}

struct node {
    uint64_t id;
    int first_rank;
};

static int by_id(const void *left, const void *right)
{
    const struct node *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

bool hotfix_coll_first_on_each_node(ompi_communicator_t *comm, int *firsts)
{
    ompi_group_t *group = hotfix_comm_local_group(comm);
    struct hotfix_map nodes = HOTFIX_MAP(struct node, by_id);
    int rank = 0;
    pthread_mutex_lock(&lock);
    for (; rank < group->grp_proc_count; rank++) {
        struct node its = {node_of(hotfix_group_member(group, rank)), rank};
        const struct node *met = hotfix_map_find(&nodes, &its);
        if (!its.id || (!met && !hotfix_map_add(&nodes, &its)))
            break;
        firsts[rank] = met ? met->first_rank : rank;
    }
    pthread_mutex_unlock(&lock);
    hotfix_map_clear(&nodes);
    return rank == group->grp_proc_count;
}

void hotfix_coll_forget_nodes(void)
{
    free(known_nodes);
    known_nodes = NULL;
}
