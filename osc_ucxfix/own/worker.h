/* The process's UCP worker, which the files of the fabric share. */
#ifndef OSC_UCXFIX_OWN_WORKER_H
#define OSC_UCXFIX_OWN_WORKER_H

#include "osc_ucxfix/mutex.h"
#include "osc_ucxfix/own/mailbox.h"
#include "osc_ucxfix/own/ucp_library.h"

struct worker {
    pthread_mutex_t lock; /* around every call of UCP, and never held across opal_progress */
    ucp_context_h context;
    ucp_worker_h handle;
    struct fabric_memory mailbox;
};

extern struct worker worker;

struct link {
    ucp_ep_h endpoint;
    uint64_t started, flushed; /* counts of the operations that only a flush completes */
    fabric_key mailbox_key;
    struct errand errand;
};

/* With the lock held. Returns the number of events. */
static inline unsigned worker_poll(void)
{
    return mailbox_serve(worker.mailbox.base) + ucp.worker_progress(worker.handle);
}

#endif
