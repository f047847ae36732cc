/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules for reads and writes. */
#ifndef IO_SAFEFILE_EXTERNAL32_ACCESS_H
#define IO_SAFEFILE_EXTERNAL32_ACCESS_H

#include "io_safefile/lib/descriptor.h"

extern const struct io_rule external32_accesses, external32_transfers;

#endif
