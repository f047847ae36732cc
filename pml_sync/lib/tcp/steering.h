/* SPDX-License-Identifier: BSD-3-Clause */
/* Before an endpoint of btl/tcp first connects, these hooks have the links to its host judged. What
 * was meant for a bad link then goes over a good one, if there is any. Nothing is hidden from ob1,
 * so the peer needs no part in this. */
#ifndef PML_SYNC_STEERING_H
#define PML_SYNC_STEERING_H

#include "common/host/pml_tcp.h"

extern mca_btl_base_module_send_fn_t send_after_steering;
extern mca_btl_base_module_put_fn_t put_after_steering;

int steer_send(mca_btl_base_module_t *btl, endpoint_t *endpoint,
               mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag);
int steer_put(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local, uint64_t remote,
              mca_btl_base_registration_handle_t *local_handle,
              mca_btl_base_registration_handle_t *remote_handle, size_t size, int flags, int order,
              mca_btl_base_rdma_completion_fn_t done, void *context, void *data);

/* Call it after forget_tcp_peers. A second call does nothing. */
void stop_steering(void);

#endif
