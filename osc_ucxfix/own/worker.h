/* The process's UCP worker, which the files of the fabric share. */
#ifndef OSC_UCXFIX_OWN_WORKER_H
#define OSC_UCXFIX_OWN_WORKER_H

#include "osc_ucxfix/mutex.h"
#include "osc_ucxfix/own/fabric.h"
#include "osc_ucxfix/own/ucp_library.h"

struct worker {
    pthread_mutex_t lock; /* around every call of UCP, and never held across opal_progress */
    ucp_context_h context;
    ucp_worker_h handle;
};

extern struct worker worker;

#endif
