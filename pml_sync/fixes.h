/* The fixes of pml/sync. Each start function runs once the pml is enabled, before it has a peer or
 * a communicator. If its fix is on, it puts itself in front of entries of mca_pml or of the btls.
 * Each stop function runs before the pml is finalised. MPI Sessions may repeat the pair.
 * An announce function runs earlier, while what it publishes still reaches the peers. */
#ifndef PML_SYNC_FIXES_H
#define PML_SYNC_FIXES_H

#include "common/plugin.h"

struct sync_parameters {
    size_t early_limit;
    unsigned connect_timeout, link_timeout_ms;
};

extern struct sync_parameters sync_parameters;

/* Puts `ours` into `entry`, and what was there into `stock`. */
#define INTERPOSE(entry, stock, ours) \
    ((entry) == (ours) ? 0 : ((stock) = (entry), (entry) = (ours)))

void bsend_restart_start(void);
void early_messages_start(void);
void early_messages_stop(void);
void failed_receives_start(bool on_ob1);
void failed_receives_stop(void);
void freed_intercomm_start(void);
void freed_intercomm_stop(void);
void overtaking_start(void);
void tcp_crossed_links_announce(void);
void tcp_crossed_links_start(void);
void tcp_crossed_links_stop(void);
void tcp_links_start(void);
void tcp_links_stop(void);
void tcp_second_address_start(void);
void truncation_start(void);
void ucx_matched_receive_start(void);
void ucx_requests_start(void);
void ucx_requests_stop(void);

#endif
