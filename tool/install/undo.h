/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes back what a record names. Each step looks first at what is there, so an attempt that was
 * cut short can be repeated. */
#ifndef TOOL_UNDO_H
#define TOOL_UNDO_H

#include "tool/install/target.h"

enum undo_mode {
    UNDO_DRY_RUN,
    UNDO_ALOUD,
    UNDO_QUIETLY
};

bool undo_plugins(const struct target *target, const struct record *record, struct list names,
                  enum undo_mode mode);

/* The same for a part of the plugins, which it then takes out of the record. */
bool undo_some_plugins(const struct target *target, const struct record *record, struct list names,
                       enum undo_mode mode);

bool undo_edits(const struct target *target, const struct record *record, enum undo_mode mode);

/* The record goes last, and only if all else is undone. A shared directory keeps its masks and its
 * store. */
bool undo_everything(const struct target *target, const struct record *record, enum undo_mode mode);

#endif
