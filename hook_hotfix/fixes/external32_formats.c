/* SPDX-License-Identifier: BSD-3-Clause */
/* In external32 a long has 4 bytes, a wide character 2, and a long double is IEEE's number of 16.
 * ompi_datatype_pack_external_size reports the size in memory, and opal's conversions keep a wide
 * character's 4 bytes, garble long doubles, and take MPI_REAL16 for one. They count in 32 bits.
 *
 * Such data is converted by common/external32/ instead.
 *
 * Upstream: ompi#10, ompi#8770 and ompi#8918. */
#include "common/external32/convert.h"
#include "common/host/components.h"
#include "common/host/imports.h"
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/whole_job.h"

static hotfix_pack_external *stock_pack;
static hotfix_unpack_external *stock_unpack;
static hotfix_pack_external_size *stock_measure;

static uint32_t suspects; /* as the datatype engine's bits for its basic types */

static const char *arm(void)
{
    const ompi_datatype_t *const types[] = {
        MPI_LONG,      MPI_UNSIGNED_LONG, MPI_WCHAR, MPI_LONG_DOUBLE, MPI_C_LONG_DOUBLE_COMPLEX,
        HOTFIX_REAL16, HOTFIX_COMPLEX32,  NULL};
    suspects = 0;
    for (const ompi_datatype_t *const *type = types; *type; type++)
        suspects |= (*type)->super.size ? (*type)->super.bdt_used : 0;
    return NULL;
}

/* ROMIO makes these calls for a file in external32, with a string of its own. It counts on stock's
 * sizes, and its files keep stock's format. */
static bool is_for_romio(const char *representation)
{
    return hotfix_files_are_used() && hotfix_is_in_open_mpi(representation);
}

static bool repairs(const char *representation, MPI_Count count, const ompi_datatype_t *type,
                    MPI_Aint room, MPI_Aint position)
{
    bool is_large = room > INT_MAX;
    if (count <= 0 || position < 0 || position > room ||
        !(is_large || (type->super.bdt_used & suspects)) || is_for_romio(representation))
        return false;
    RECORD_FINDING(FIX_external32_formats,
                   type->super.bdt_used & MPI_WCHAR->super.bdt_used ? HOTFIX_HIT : HOTFIX_EXPOSED,
                   "%lld x %zu bytes", (long long)count, type->super.size);
    return count_repair_in_job(FIX_external32_formats);
}

static int pack(const char *representation, const void *buffer, size_t passed,
                ompi_datatype_t *type, void *packed, MPI_Aint room, MPI_Aint *position)
{
    MPI_Count count = hotfix_external_count(passed);
    if (!repairs(representation, count, type, room, *position))
        return stock_pack(representation, buffer, passed, type, packed, room, position);
    size_t bytes;
    int status = hotfix_external32_pack(buffer, (size_t)count, type, (char *)packed + *position,
                                        (size_t)(room - *position), &bytes);
    *position += status == MPI_SUCCESS ? (MPI_Aint)bytes : 0;
    return status;
}

static int unpack(const char *representation, const void *packed, MPI_Aint room, MPI_Aint *position,
                  void *buffer, size_t passed, ompi_datatype_t *type)
{
    MPI_Count count = hotfix_external_count(passed);
    if (!repairs(representation, count, type, room, *position))
        return stock_unpack(representation, packed, room, position, buffer, passed, type);
    size_t bytes;
    int status =
        hotfix_external32_unpack(buffer, (size_t)count, type, (const char *)packed + *position,
                                 (size_t)(room - *position), &bytes);
    *position += status == MPI_SUCCESS ? (MPI_Aint)bytes : 0;
    return status;
}

static int measure(const char *representation, size_t passed, ompi_datatype_t *type, MPI_Aint *size)
{
    MPI_Count count = hotfix_external_count(passed);
    int status = stock_measure(representation, passed, type, size);
    if (status != MPI_SUCCESS || count <= 0 || !(type->super.bdt_used & suspects) ||
        is_for_romio(representation))
        return status;
    size_t bytes;
    status = hotfix_external32_size(type, (size_t)count, &bytes);
    if (status != MPI_SUCCESS || (MPI_Aint)bytes == *size)
        return status;
    RECORD_FINDING(FIX_external32_formats, HOTFIX_HIT, "%zu bytes are reported as %td", bytes,
                   (ptrdiff_t)*size);
    if (count_repair_in_job(FIX_external32_formats))
        *size = (MPI_Aint)bytes;
    return MPI_SUCCESS;
}

const struct library_fix external32_formats_fix = {
    .base = {.id = FIX_external32_formats, .arm = arm, .reads = READS_DATATYPES},
    .hooks = HOOKS({RETYPED_IMPORT_HOOK(ompi_datatype_pack_external, stock_pack, pack)},
                   {RETYPED_IMPORT_HOOK(ompi_datatype_unpack_external, stock_unpack, unpack)},
                   {RETYPED_IMPORT_HOOK(ompi_datatype_pack_external_size, stock_measure, measure)}),
};
