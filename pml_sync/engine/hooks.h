/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts hooks into their sites. */
#ifndef PML_SYNC_ENGINE_HOOKS_H
#define PML_SYNC_ENGINE_HOOKS_H

#include "common/host/patch.h"
#include "pml_sync/lib/descriptor.h"

/* Installs those of the fix's mode in front of what is there. Returns NULL, or why it cannot. */
const char *install_hooks(struct hotfix_patches *patches, const struct pml_fix *fix,
                          unsigned components);

/* Also after install_hooks has failed, or has never run. */
void remove_hooks(struct hotfix_patches *patches, const struct pml_fix *fix);

/* Gives the btls ob1's own callbacks back. Call it before hooks that have been in use are removed.
 */
void release_arrivals(void);

#endif
