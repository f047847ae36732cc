/* SPDX-License-Identifier: BSD-3-Clause */
/* The parameter files that Open MPI has read for this process. */
#ifndef HOTFIX_HOST_PARAMETER_FILES_H
#define HOTFIX_HOST_PARAMETER_FILES_H

/* Their paths with commas between them, for the caller to free; NULL if memory is short. A path may
 * come twice, or name no file. Works on a host of any series or layout. */
char *hotfix_parameter_files(void);

#endif
