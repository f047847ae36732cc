/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef IO_SAFEFILE_THREADS_H
#define IO_SAFEFILE_THREADS_H

/* The fix's arm and disarm functions. */
const char *lock_request_list(void);
void unlock_request_list(void);

#endif
