/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef OSC_UCXFIX_REGIONS_ACCESS_H
#define OSC_UCXFIX_REGIONS_ACCESS_H

#include "osc_ucxfix/lib/descriptor.h"

extern const struct osc_rule refused_access;

#endif
