/* SPDX-License-Identifier: BSD-3-Clause */
/* What the files of this fix share. One lock, in requests.c, covers all of it. */
#ifndef HOOK_HOTFIX_PARTITIONED_RECORDS_H
#define HOOK_HOTFIX_PARTITIONED_RECORDS_H

#include "common/host/requests.h"

#include <sys/queue.h>

/* What has become of a request. Once it has been started, it stays STARTED. */
enum stage {
    MADE,
    STARTED,
    WITHDRAWN, /* freed without a start */
    ANSWER     /* no stage, but the kind of notice that a receiver sends */
};

/* How the data of one send travels. The sender gives the first two fields, the receiver the rest.
 */
struct plan {
    uint64_t partitions, partition_size;
    uint64_t group;    /* consecutive partitions in one message */
    int32_t first_tag; /* each further message has the next lower one */
    int32_t error;     /* if there is one, nothing travels, and each round ends with it */
};

static inline size_t messages_in(const struct plan *plan)
{
    return (plan->partitions + plan->group - 1) / plan->group;
}

/* A sender tells its peer of each stage of a request, and gets one answer. */
struct notice {
    int32_t stage, tag;
    uint64_t id;
    struct plan plan;
};

/* A request of MPI_Psend_init or MPI_Precv_init. */
struct transfer {
    ompi_request_t request;
    TAILQ_ENTRY(transfer) waiting, running;
    bool sends, is_running, is_reused, is_freed;
    bool is_settled; /* a send has its answer, or a receive its send for good */
    enum stage stage;

    char *buffer;
    size_t partitions, partition_size;
    ompi_datatype_t *type;
    size_t count; /* of items in a partition */
    int peer, tag;
    ompi_communicator_t *comm;

    struct link *link;   /* NULL for MPI_PROC_NULL, and while the source is open */
    uint64_t id;         /* of a send */
    struct offer *offer; /* of a receive */
    struct plan plan;
    size_t message_count;
    ompi_request_t **persistent; /* one for each message, or NULL if each round makes its own */

    /* The current round. */
    ompi_request_t **messages; /* NULL for one that has not been posted */
    size_t finished;           /* all messages before this one */
    int error;
    bool *is_ready;     /* for each partition of a send */
    uint32_t *gathered; /* for each of its messages, the partitions that are ready */
};

/* A peer's send, as its receiver knows it. */
struct offer {
    TAILQ_ENTRY(offer) waiting, by_tag;
    struct notice latest;
    bool is_answered, has_tags;
    struct transfer *receive;
};

TAILQ_HEAD(transfers, transfer);
TAILQ_HEAD(offers, offer);

/* All that goes on with one peer on one communicator. */
struct link {
    ompi_communicator_t *comm;
    int peer;
    TAILQ_ENTRY(link) among_all;
    size_t users;                     /* transfers and offers */
    struct transfers sends, receives; /* that are not settled, oldest first */
    struct offers offers;             /* likewise */
    struct offers by_tag;             /* that have tags, from the highest tag down */
    bool must_pair_again;
    ompi_request_t *listener; /* receives `arrived`, or is NULL */
    struct notice arrived;
    int error; /* of a notice */
};

#endif
