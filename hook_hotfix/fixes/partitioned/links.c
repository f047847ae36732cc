/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/fixes/partitioned/links.h"

#include "common/host/comm_references.h"
#include "common/lib/map.h"
#include "common/private_tags.h"

#include <stdlib.h>

struct links all_links = TAILQ_HEAD_INITIALIZER(all_links);
static size_t listeners;

struct leaving {
    TAILQ_ENTRY(leaving) in_order;
    ompi_request_t *request;
    struct notice notice;
};

static TAILQ_HEAD(, leaving) leaving = TAILQ_HEAD_INITIALIZER(leaving);

static int compare_links(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    if (a->comm != b->comm)
        return (uintptr_t)a->comm < (uintptr_t)b->comm ? -1 : 1;
    return (a->peer > b->peer) - (a->peer < b->peer);
}

static struct hotfix_map by_peer = HOTFIX_MAP(struct link, compare_links);

static int notice_tag(void)
{
    return hotfix_partition_tag(0);
}

/* A link holds its communicator, so that a notice which is still on its way cannot reach a newer
 * one with the same context id. */
struct link *open_link(ompi_communicator_t *comm, int peer)
{
    const struct link like = {.comm = comm, .peer = peer};
    struct link *link = hotfix_map_find(&by_peer, &like);
    if (link)
        return link;
    link = hotfix_map_add(&by_peer, &like);
    if (!link)
        return NULL;
    hotfix_comm_retain(comm);
    TAILQ_INIT(&link->sends);
    TAILQ_INIT(&link->receives);
    TAILQ_INIT(&link->offers);
    TAILQ_INIT(&link->by_tag);
    TAILQ_INSERT_TAIL(&all_links, link, among_all);
    return link;
}

void close_if_unused(struct link *link)
{
    if (link->users || link->listener)
        return;
    ompi_communicator_t *comm = link->comm;
    TAILQ_REMOVE(&all_links, link, among_all);
    hotfix_map_remove(&by_peer, link);
    OBJ_RELEASE(comm);
}

static void note_error(struct link *link, int status)
{
    if (link->error == MPI_SUCCESS)
        link->error = status;
}

/* Even a short blocking send may wait for the peer, so that is the last resort. */
void send_notice(struct link *link, struct notice notice)
{
    struct leaving *copy = malloc(sizeof *copy);
    if (!copy) {
        note_error(link, mca_pml.pml_send(&notice, sizeof notice, MPI_BYTE, link->peer,
                                          notice_tag(), MCA_PML_BASE_SEND_STANDARD, link->comm));
        return;
    }
    *copy = (struct leaving){.request = MPI_REQUEST_NULL, .notice = notice};
    note_error(link,
               mca_pml.pml_isend(&copy->notice, sizeof notice, MPI_BYTE, link->peer, notice_tag(),
                                 MCA_PML_BASE_SEND_STANDARD, link->comm, &copy->request));
    TAILQ_INSERT_TAIL(&leaving, copy, in_order);
    forget_sent_notices(false);
}

void forget_sent_notices(bool all)
{
    for (struct leaving *oldest = TAILQ_FIRST(&leaving), *next; oldest; oldest = next) {
        bool has_left = REQUEST_COMPLETE(oldest->request);
        if (!has_left && !all)
            return;
        next = TAILQ_NEXT(oldest, in_order);
        TAILQ_REMOVE(&leaving, oldest, in_order);
        ompi_request_free(&oldest->request);
        if (has_left) /* or the pml may yet read it */
            free(oldest);
    }
}

void listen_on(struct link *link)
{
    if (link->listener || link->error != MPI_SUCCESS)
        return;
    note_error(link, mca_pml.pml_irecv(&link->arrived, sizeof link->arrived, MPI_BYTE, link->peer,
                                       notice_tag(), link->comm, &link->listener));
    listeners += link->listener != NULL;
}

bool has_notice(struct link *link)
{
    if (!link->listener || !REQUEST_COMPLETE(link->listener))
        return false;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    note_error(link, link->listener->req_status.MPI_ERROR);
    if (link->error != MPI_SUCCESS)
        stop_listening(link);
    return link->error == MPI_SUCCESS;
}

void stop_listening(struct link *link)
{
    if (!link->listener)
        return;
    if (!REQUEST_COMPLETE(link->listener))
        ompi_request_cancel(link->listener);
    while (!REQUEST_COMPLETE(link->listener))
        opal_progress();
    ompi_request_free(&link->listener);
    link->listener = NULL;
    listeners--;
}

int unheard_peer(ompi_communicator_t *comm)
{
    ompi_status_public_t status;
    int found = false;
    mca_pml.pml_iprobe(MPI_ANY_SOURCE, notice_tag(), comm, &found, &status);
    return found ? status.MPI_SOURCE : MPI_ANY_SOURCE;
}

bool notices_are_awaited(void)
{
    return listeners != 0;
}

bool notices_are_leaving(void)
{
    return !TAILQ_EMPTY(&leaving);
}
