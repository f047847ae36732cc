/* SPDX-License-Identifier: BSD-3-Clause */
/* The functions that we put into a communicator's table. */
#ifndef SAFEBASIC_ENTRIES_H
#define SAFEBASIC_ENTRIES_H

#include "coll_safebasic/lib/module.h"

extern const hotfix_coll_function safebasic_entries[KIND_COUNT][FORM_COUNT];

#endif
