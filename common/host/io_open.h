/* SPDX-License-Identifier: BSD-3-Clause */
/* The way into a file that ompio opens. Open MPI starts ompio's drivers only if the winner of the
 * selection is named ompio, so no other component can win and then call it. */
#ifndef HOTFIX_HOST_IO_OPEN_H
#define HOTFIX_HOST_IO_OPEN_H

#include "common/host/headers.h"
#include "series_io.h"

/* ompio's own table, from the first call of the function below on. */
extern const hotfix_io_table *hotfix_ompio_table;

/* Has `open` called in place of ompio's function, for each file that ompio wins, until the open io
 * framework closes. `closing` may be NULL, and runs just before ompio is closed. False if ompio is
 * not loaded. */
bool hotfix_open_files_with(mca_io_base_module_file_open_fn_t open, void (*closing)(void));

#endif
