/* SPDX-License-Identifier: BSD-3-Clause */
/* Packs or unpacks a buffer a piece at a time. It may be on a GPU that Open MPI knows. */
#ifndef HOTFIX_HOST_OSC_PACKING_H
#define HOTFIX_HOST_OSC_PACKING_H

#include "common/host/osc_blocks.h"

struct packer {
    opal_convertor_t *convertor; /* NULL until it is open */
    bool unpacks;
};

/* Close it whether or not this succeeds. */
int packer_open(struct packer *packer, const struct buffer *buffer, bool unpacks);
void packer_close(struct packer *packer);

/* The buffer's next `bytes`, which must end with a whole element. */
int packer_move(struct packer *packer, void *packed, size_t bytes);

#endif
