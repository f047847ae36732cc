/* SPDX-License-Identifier: BSD-3-Clause */
/* osc/ucxfix's own MCA parameters, which component.c registers and describes. */
#ifndef OSC_UCXFIX_PARAMETERS_H
#define OSC_UCXFIX_PARAMETERS_H

struct parameters {
    unsigned table_wait; /* milliseconds */
};

extern struct parameters parameters;

#endif
