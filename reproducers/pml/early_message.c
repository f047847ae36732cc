/* SPDX-License-Identifier: BSD-3-Clause */
/* A message that arrives while its communicator is still being made is not lost. Releases break
 * this only under the injector.
 *
 * Arguments: the constructors to try, or none for all. */
#include "reproducers/pml/lib/constructors.h"

REPRODUCER(early_message)
{
    try_constructors();
}

REPRODUCER_STARTED(first_messages_polled, WITH_THREADS)
{
    beside_a_polling_thread(try_constructors);
}

/* The children start under the injector too, so that they send before their parents are ready. */
REPRODUCER(first_messages_spawned)
{
    MPI_Comm other;
    MPI_Comm_get_parent(&other);
    reach_defect();
    if (other == MPI_COMM_NULL) {
        char preload[4096];
        const char *injector = getenv("LD_PRELOAD");
        snprintf(preload, sizeof preload, "LD_PRELOAD=%s", injector ? injector : "");
        char *arguments[] = {preload,         "EARLY_ARMED=1", "EARLY_RANK=none",
                             command_line[0], command_line[1], NULL};
        setenv("EARLY_ARMED", "1", 1);
        MUST(MPI_Comm_spawn("env", arguments, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                            MPI_ERRCODES_IGNORE));
    }
    setenv("EARLY_ARMED", "0", 1);
    exchange_first_messages(other, "spawn", 0);
    MUST(MPI_Comm_disconnect(&other));
}
