/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of Open MPI 5.0 that pml/sync needs. */
#ifndef HOTFIX_HOST_SERIES_PML_H
#define HOTFIX_HOST_SERIES_PML_H

#include "common/host/headers.h"

#include <netinet/in.h>

/* What a btl passes to a receive callback after the module itself. */
#define HOTFIX_ARRIVAL_PARAMETERS const mca_btl_base_receive_descriptor_t *arrival
#define HOTFIX_ARRIVAL_ARGUMENTS arrival
#define HOTFIX_ARRIVAL_TAG (arrival->tag)

/* Calls a receive callback as a btl does. */
static inline void hotfix_call_receiver(mca_btl_base_module_recv_cb_fn_t receiver,
                                        mca_btl_base_module_t *btl, mca_btl_base_tag_t tag,
                                        mca_btl_base_segment_t *segment)
{
    receiver(btl, &(mca_btl_base_receive_descriptor_t){
                      .des_segments = segment,
                      .des_segment_count = 1,
                      .tag = tag,
                      .cbdata = mca_btl_base_active_message_trigger[tag].cbdata});
}

/* A communicator's place in ompi_mpi_communicators. */
static inline uint32_t hotfix_comm_index(const ompi_communicator_t *comm)
{
    return comm->c_index;
}

/* Only a communicator that was made from groups, or from another such, has an extended id. */
static inline bool hotfix_comm_extended_id(const ompi_communicator_t *comm, uint64_t id[2])
{
    id[0] = comm->c_contextid.cid_base;
    id[1] = comm->c_contextid.cid_sub.u64;
    return id[0] != 0;
}

/* The keys and values in an info callback. */
typedef const char hotfix_info_text;

/* What follows the address itself in mca_btl_tcp_addr_t (btl_tcp_addr.h, 5.0.10). */
struct hotfix_tcp_address_end {
    in_port_t port;
    int interface;
    uint8_t family;
};

enum {
    /* The bytes before that, in a build without IPv6. */
    HOTFIX_TCP_IPV4_ROOM = sizeof(struct in_addr),
    /* mca_btl_tcp_module_t (btl_tcp.h, 5.0.10) has one source, of either family. */
    HOTFIX_TCP_IPV6_SOURCE_SHIFT = 0
};

#endif
