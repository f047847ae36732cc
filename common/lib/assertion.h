/* SPDX-License-Identifier: BSD-3-Clause */
/* Checks a rule of our own code in test builds (configure --enable-assertions). In other builds the
 * condition is compiled and never evaluated. */
#ifndef HOTFIX_ASSERTION_H
#define HOTFIX_ASSERTION_H

#include "common/message.h"

#include <stdlib.h>

#ifndef HOTFIX_ASSERTIONS
#define HOTFIX_ASSERTIONS 0
#endif

#define HOTFIX_ASSERT(condition)       \
    (!HOTFIX_ASSERTIONS || (condition) \
         ? (void)0                     \
         : (hotfix_say("%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition), abort()))

#endif
