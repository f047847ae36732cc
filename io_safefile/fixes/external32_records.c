/* SPDX-License-Identifier: BSD-3-Clause */
/* 5.0 converts a blocking independent access in external32 in pieces of 1 MiB.
 * mca_common_ompio_file_write_pipelined takes each piece to be full, even if a value did not fit at
 * its end, and resumes at the wrong place in a datatype with holes.
 *
 * We convert such an access ourselves: lib/converting.c.
 *
 * Upstream: no report found; it came with commit cdff221b04. */
#include "common/external32/convert.h"
#include "io_safefile/lib/converting.h"
#include "io_safefile/lib/view.h"

enum {
    LARGEST_VALUE = 32
};

/* A collective access is converted whole. Types that change their format are external32_sizes'. */
static enum hotfix_finding detect(struct file *file, const struct call *call)
{
    if ((call->form & (COLLECTIVE | NONBLOCKING)) || call->type == MPI_BYTE ||
        call->type == MPI_CHAR)
        return HOTFIX_SOUND;
    MPI_Offset piece = ompio_parameter("pipeline_buffer_size");
    bool has_holes = !ompi_datatype_is_contiguous_memory_layout(call->type, 2);
    bool may_go_wrong =
        has_holes || hotfix_mixes_basic_types(call->type) || piece % LARGEST_VALUE != 0;
    return may_go_wrong && bytes_in_file(file, call) > piece &&
                   !hotfix_external32_reencodes(call->type)
               ? HOTFIX_EXPOSED
               : HOTFIX_SOUND;
}

static const struct io_rule accesses = {.actions = ON(READ) | ON(WRITE),
                                        .traits = EXTERNAL32,
                                        .detect = detect,
                                        .repair = convert_in_pieces};

const struct io_fix external32_records_fix = {
    .base = {.id = FIX_external32_records},
    .rules = RULES(&accesses),
};
