/* SPDX-License-Identifier: BSD-3-Clause */
/* Arms and disarms the fixes of libmpi, at the moments that lib/descriptor.h states. */
#ifndef HOOK_HOTFIX_FIXES_H
#define HOOK_HOTFIX_FIXES_H

void arm_early_fixes(void);
void arm_other_fixes(void);
void disarm_fixes(void);

#endif
