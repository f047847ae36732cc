/* SPDX-License-Identifier: BSD-3-Clause */
/* Arms and disarms the fixes of common/catalogue/pml.def, as their descriptors say. */
#ifndef PML_SYNC_ENGINE_FIXES_H
#define PML_SYNC_ENGINE_FIXES_H

/* When the component opens. */
void arm_peer_fixes(void);

/* Before the processes exchange their start-up data. */
void announce_fixes(void);

/* When the pml has been enabled. */
void arm_local_fixes(void);

/* Undoes every change. Call it while the pml and the btls still exist. */
void disarm_fixes(void);

#endif
