/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TOOL_PRINTABLE_H
#define TOOL_PRINTABLE_H

/* A copy that cannot steer a terminal, start a line or reorder the text around it. Control
 * characters and bytes that are not UTF-8 become \xNN or \uNNNN. NULL becomes "". */
char *printable(const char *text);

#endif
