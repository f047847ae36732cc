/* SPDX-License-Identifier: BSD-3-Clause */
/* What Open MPI already knows of this process's place in its job. Unlike runtime.h, this asks PMIx
 * nothing. Usable once a coll, osc or pml component is open. */
#ifndef HOTFIX_HOST_LAUNCH_H
#define HOTFIX_HOST_LAUNCH_H

#include "common/host/headers.h"

struct hotfix_launch {
    int ranks;
    bool is_on_one_node;
    bool is_first_on_node;
    const char *session_directory; /* the job's own on this node, removed at its end; or "" */
};

/* opal_process_info (opal/util/proc.h) is the same from 4.1.0 to 4.1.8, and from 5.0.0 to 5.0.10.
 */
static inline struct hotfix_launch hotfix_launch(void)
{
    const char *directory = opal_process_info.job_session_dir;
    int ranks = ompi_proc_world_size();
    return (struct hotfix_launch){
        .ranks = ranks,
        .is_on_one_node = (int)opal_process_info.num_local_peers + 1 >= ranks,
        .is_first_on_node = opal_process_info.my_local_rank == 0,
        .session_directory = directory ? directory : "",
    };
}

#endif
