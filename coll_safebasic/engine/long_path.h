/* SPDX-License-Identifier: BSD-3-Clause */
/* The long path: a call goes through the rules that it triggers, and then to stock or to a plan. */
#ifndef SAFEBASIC_LONG_PATH_H
#define SAFEBASIC_LONG_PATH_H

#include "coll_safebasic/lib/repair.h"

/* Runs or starts repair->call. The other fields need no value. */
int safebasic_take_long_path(struct repair *repair);

#endif
