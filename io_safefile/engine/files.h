/* SPDX-License-Identifier: BSD-3-Clause */
/* Arms the fixes of common/catalogue/io.def, and gives their rules to each file that ompio opens.
 */
#ifndef IO_SAFEFILE_FILES_H
#define IO_SAFEFILE_FILES_H

#include "io_safefile/lib/descriptor.h"

void files_begin(void);

#endif
