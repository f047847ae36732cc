/* SPDX-License-Identifier: BSD-3-Clause */
/* The conversion that ompio uses for a view in external32. */
#ifndef HOTFIX_HOST_IO_EXTERNAL32_H
#define HOTFIX_HOST_IO_EXTERNAL32_H

#include "common/host/headers.h"

/* NULL if there is no memory. The caller ends it with OBJ_RELEASE. */
static inline opal_convertor_t *hotfix_file_convertor(void *buffer, size_t count,
                                                      ompi_datatype_t *type, bool unpacks)
{
    opal_convertor_t *convertor = OBJ_NEW(opal_convertor_t);
    if (convertor && unpacks)
        opal_convertor_copy_and_prepare_for_recv(ompi_mpi_external32_convertor, &type->super, count,
                                                 buffer, 0, convertor);
    else if (convertor)
        opal_convertor_copy_and_prepare_for_send(ompi_mpi_external32_convertor, &type->super, count,
                                                 buffer, CONVERTOR_SEND_CONVERSION, convertor);
    return convertor;
}

/* The bytes that one element takes in the file. */
static inline size_t hotfix_stored_size(ompi_datatype_t *type)
{
    size_t size = type->super.size;
    opal_convertor_t *convertor = hotfix_file_convertor(NULL, 1, type, false);
    if (convertor) {
        opal_convertor_get_packed_size(convertor, &size);
        OBJ_RELEASE(convertor);
    }
    return size;
}

/* The first four bits stand for loops and bounds. */
static inline bool hotfix_mixes_basic_types(const ompi_datatype_t *type)
{
    return __builtin_popcount(type->super.bdt_used >> 4) > 1;
}

#endif
