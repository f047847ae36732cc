/* SPDX-License-Identifier: BSD-3-Clause */
/* The datatype engine's own description cannot tell MPI_REAL16 from a long double, nor MPI_LONG
 * from a Fortran integer of the same size. So this follows the calls that made the type. */
#include "common/external32/signature.h"

#include "common/host/type_contents.h"
#include "common/lib/quad.h"

#include <stdlib.h>

/* The sizes are those of the table in MPI's section on external32. */
static void describe_item(ompi_datatype_t *type, struct hotfix_signature *item)
{
    unsigned kind = type->super.flags & OMPI_DATATYPE_FLAG_DATA_TYPE;
    bool is_complex = kind == OMPI_DATATYPE_FLAG_DATA_COMPLEX;
    item->numbers = type->super.nbElems * (is_complex ? 2 : 1);
    item->native_bytes = item->external_bytes = type->super.size;
    if (type == MPI_LONG || type == MPI_UNSIGNED_LONG) {
        item->encoding = type == MPI_LONG ? HOTFIX_SHORTER_SIGNED : HOTFIX_SHORTER_UNSIGNED;
        item->external_bytes = 4;
    } else if (type == MPI_WCHAR) {
        item->encoding = HOTFIX_SHORTER_CHARACTER;
        item->external_bytes = 2;
    } else if ((is_complex || kind == OMPI_DATATYPE_FLAG_DATA_FLOAT) &&
               item->native_bytes > item->numbers * sizeof(double) && type != HOTFIX_REAL16 &&
               type != HOTFIX_COMPLEX32) {
        item->encoding = HOTFIX_AS_QUAD;
        item->external_bytes = item->numbers * sizeof(hotfix_quad);
    }
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the program has nested its types. */
static int describe_parts(const struct hotfix_contents *of_struct,
                          struct hotfix_signature *sequence)
{
    sequence->parts = calloc(of_struct->type_count, sizeof *sequence->parts);
    int status = sequence->parts ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    for (size_t i = 0; i < of_struct->type_count && status == MPI_SUCCESS; i++) {
        struct hotfix_signature *part = &sequence->parts[sequence->part_count++];
        status = hotfix_signature_of(of_struct->types[i], hotfix_block_length(of_struct, i), part);
        sequence->external_bytes += part->repeats * part->external_bytes;
    }
    return status;
}

static int describe_predefined(ompi_datatype_t *type, struct hotfix_signature *signature)
{
    ompi_datatype_t *const pairs[][2] = {{MPI_FLOAT_INT, MPI_FLOAT},
                                         {MPI_DOUBLE_INT, MPI_DOUBLE},
                                         {MPI_LONG_INT, MPI_LONG},
                                         {MPI_SHORT_INT, MPI_SHORT},
                                         {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE}};
    for (size_t i = 0; type->super.nbElems > 1 && i < sizeof pairs / sizeof *pairs; i++)
        if (type == pairs[i][0])
            return describe_parts(
                &(struct hotfix_contents){.type_count = 2,
                                          .integers = (int[]){2, 1, 1},
                                          .types = (MPI_Datatype[]){pairs[i][1], MPI_INT}},
                signature);
    describe_item(type, signature);
    return MPI_SUCCESS;
}

/* Every constructor but that of a struct repeats one type. */
static int describe_derived(ompi_datatype_t *type, struct hotfix_signature *signature)
{
    struct hotfix_contents contents;
    int status = hotfix_contents_of(type, &contents);
    if (contents.type_count == 1)
        status = hotfix_signature_of(
            contents.types[0],
            signature->repeats * (type->super.size / contents.types[0]->super.size), signature);
    else if (contents.type_count > 1)
        status = describe_parts(&contents, signature);
    hotfix_free_contents(&contents);
    return status;
}

int hotfix_signature_of(ompi_datatype_t *type, size_t count, struct hotfix_signature *signature)
{
    *signature = (struct hotfix_signature){.repeats = type->super.size ? count : 0};
    if (signature->repeats == 0)
        return MPI_SUCCESS;
    return ompi_datatype_is_predefined(type) ? describe_predefined(type, signature)
                                             : describe_derived(type, signature);
}

void hotfix_signature_free(struct hotfix_signature *signature)
{
    for (int i = 0; i < signature->part_count; i++)
        hotfix_signature_free(&signature->parts[i]);
    free(signature->parts);
}
/* NOLINTEND(misc-no-recursion) */
