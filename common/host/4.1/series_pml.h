/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of Open MPI 4.1 that pml/sync needs. */
#ifndef HOTFIX_HOST_SERIES_PML_H
#define HOTFIX_HOST_SERIES_PML_H

#include "common/host/headers.h"

#include <netinet/in.h>

/* What a btl passes to a receive callback after the module itself. */
#define HOTFIX_ARRIVAL_PARAMETERS \
    mca_btl_base_tag_t tag, mca_btl_base_descriptor_t *arrival, void *data
#define HOTFIX_ARRIVAL_ARGUMENTS tag, arrival, data
#define HOTFIX_ARRIVAL_TAG tag

/* Calls a receive callback as a btl does. */
static inline void hotfix_call_receiver(mca_btl_base_module_recv_cb_fn_t receiver,
                                        mca_btl_base_module_t *btl, mca_btl_base_tag_t tag,
                                        mca_btl_base_segment_t *segment)
{
    mca_btl_base_descriptor_t arrival = {.des_segments = segment, .des_segment_count = 1};
    receiver(btl, tag, &arrival, mca_btl_base_active_message_trigger[tag].cbdata);
}

/* A communicator's place in ompi_mpi_communicators. */
static inline uint32_t hotfix_comm_index(const ompi_communicator_t *comm)
{
    return comm->c_contextid;
}

/* No communicator has an extended id. */
static inline bool hotfix_comm_extended_id(const ompi_communicator_t *comm, uint64_t id[2])
{
    (void)comm, (void)id;
    return false;
}

/* The keys and values in an info callback. */
typedef char hotfix_info_text;

/* What follows the address itself in mca_btl_tcp_addr_t (btl_tcp_addr.h, 4.1.4). */
struct hotfix_tcp_address_end {
    in_port_t port;
    uint16_t interface, users;
    uint8_t family;
};

enum {
    /* The bytes before that, in a build without IPv6. */
    HOTFIX_TCP_IPV4_ROOM = sizeof(struct in6_addr),
    /* mca_btl_tcp_module_t (btl_tcp.h, 4.1.4) has room for an IPv4 source, and this much further on
     * for an IPv6 one. Only one of them is filled in. */
    HOTFIX_TCP_IPV6_SOURCE_SHIFT = sizeof(struct sockaddr_storage)
};

#endif
