/* SPDX-License-Identifier: BSD-3-Clause */
/* Mutexes that cost nothing unless MPI has threads. */
#ifndef OSC_UCXFIX_MUTEX_H
#define OSC_UCXFIX_MUTEX_H

#include "common/host/headers.h"

#include <pthread.h>

static inline void mutex_enter(pthread_mutex_t *mutex)
{
    if (opal_using_threads())
        pthread_mutex_lock(mutex);
}

static inline void mutex_leave(pthread_mutex_t *mutex)
{
    if (opal_using_threads())
        pthread_mutex_unlock(mutex);
}

#endif
