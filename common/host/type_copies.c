/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/type_copies.h"

#include "common/host/datatypes.h"
#include "common/host/patch.h"
#include "common/lib/quad.h"
#include "opal/datatype/opal_datatype_internal.h"

/* Longer blocks go to memcpy. */
enum {
    MOST_VALUES = 8
};

static size_t value_size(const ddt_elem_desc_t *run)
{
    return opal_datatype_basicDatatypes[run->common.type]->size;
}

/* Which types share a number depends on the release and its build, so we ask the types. */
static bool may_stand_for(const ddt_elem_desc_t *run, const ompi_datatype_t *quad,
                          const ompi_datatype_t *long_double)
{
    return !HOTFIX_LONG_DOUBLE_IS_QUAD && run->common.type == quad->super.id &&
           run->common.type == long_double->super.id;
}

/* The type as which to copy the run, or NULL if its own will do. */
static const ompi_datatype_t *carrier_of(const ddt_elem_desc_t *run)
{
    if (!(run->common.flags & OPAL_DATATYPE_FLAG_DATA) || run->blocklen > MOST_VALUES)
        return NULL;
    if ((run->count > 1 && run->extent % (ptrdiff_t)value_size(run) != 0) ||
        may_stand_for(run, HOTFIX_REAL16, MPI_LONG_DOUBLE) ||
        may_stand_for(run, HOTFIX_COMPLEX32, MPI_C_LONG_DOUBLE_COMPLEX)) {
        size_t lengths = value_size(run) | (size_t)run->extent;
        return lengths % 8 == 0 ? MPI_UINT64_T : lengths % 4 == 0 ? MPI_UINT32_T : MPI_UINT8_T;
    }
    return NULL;
}

static size_t steps_at_risk(const opal_datatype_t *type)
{
    return HOTFIX_SERIES == 50 ? type->opt_desc.used : 0;
}

bool hotfix_is_miscopied(const opal_datatype_t *committed)
{
    /* A type with no gap inside goes to memcpy whole. */
    if (committed->flags & OPAL_DATATYPE_FLAG_CONTIGUOUS)
        return false;
    for (size_t step = 0; step < steps_at_risk(committed); step++)
        if (carrier_of(&committed->opt_desc.desc[step].elem))
            return true;
    return false;
}

void hotfix_mend_copies(opal_datatype_t *committed)
{
    for (size_t step = 0; step < steps_at_risk(committed); step++) {
        ddt_elem_desc_t *run = &committed->opt_desc.desc[step].elem;
        const ompi_datatype_t *carrier = carrier_of(run);
        if (carrier) {
            HOTFIX_WRITE(run->blocklen, run->blocklen * (value_size(run) / carrier->super.size));
            HOTFIX_WRITE(run->common.type, carrier->super.id);
        }
    }
}

int hotfix_commit(ompi_datatype_t *type)
{
    /* A copy has its original's plan. */
    if (ompi_datatype_is_committed(type))
        return OMPI_SUCCESS;
    int status = opal_datatype_commit(&type->super);
    hotfix_mend_copies(&type->super);
    return status;
}
