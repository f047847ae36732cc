/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the cases of MPI-IO make their files. */
#ifndef TOOL_FILE_PLACE_H
#define TOOL_FILE_PLACE_H

#include "tool/check/cases.h"

struct file_place {
    const char *directory; /* each job gets one of its own in there */
    const char *problem;   /* why those cases cannot be tried, or NULL */
};

/* `named` is the user's directory, or NULL for the temporary one. A problem with the user's ends
 * the program. */
struct file_place choose_file_place(const char *named, struct cases cases, size_t at_a_time);

#endif
