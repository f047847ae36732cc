/* SPDX-License-Identifier: BSD-3-Clause */
/* Which job this process belongs to, found without a message. */
#ifndef HOTFIX_LOG_IDENTITY_H
#define HOTFIX_LOG_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>

/* A number for one start of mpirun or srun, the same in all its ranks. */
uint64_t hotfix_run_name(void);

/* The id from Slurm, PBS or LSF, or NULL. */
const char *hotfix_scheduler_job(void);

bool hotfix_is_spawned(void);

#endif
