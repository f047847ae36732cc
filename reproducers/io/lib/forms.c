/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/io/lib/forms.h"

#include <limits.h>

bool is_shared(enum file_form form)
{
    return form == SHARED || form == ORDERED || form == I_SHARED || form == SPLIT_ORDERED;
}

static bool has_offset(enum file_form form)
{
    return form == AT || form == AT_ALL || form == I_AT || form == I_AT_ALL || form == SPLIT_AT_ALL;
}

MPI_Offset pointer_of_form(enum file_form form, MPI_File file)
{
    MPI_Offset position = -1;
    if (!has_offset(form))
        MUST((is_shared(form) ? MPI_File_get_position_shared : MPI_File_get_position)(file,
                                                                                      &position));
    return position;
}

static int wait_after(int started, MPI_Request *request, MPI_Status *status)
{
    return started == MPI_SUCCESS ? MPI_Wait(request, status) : started;
}

#define DATA access.buffer, access.count, access.type
#if MPI_VERSION >= 4
#define CALL(name, ...)                                              \
    (access.count > INT_MAX ? MPI_File_##name##_c(file, __VA_ARGS__) \
                            : MPI_File_##name(file, __VA_ARGS__))
#else
#define CALL(name, ...) MPI_File_##name(file, __VA_ARGS__)
#endif
#define WAITED(call) wait_after(call, &request, status)
#define SPLIT(name, ...)                                       \
    ((result = CALL(name##_begin, __VA_ARGS__)) != MPI_SUCCESS \
         ? result                                              \
         : MPI_File_##name##_end(file, access.buffer, status))

#define DEFINE_IN_FORM(function, verb)                                                    \
    int function(enum file_form form, struct file_access access, MPI_Status *status)      \
    {                                                                                     \
        MPI_File file = access.file;                                                      \
        MPI_Offset offset = access.offset;                                                \
        MPI_Request request;                                                              \
        int result;                                                                       \
        if (!has_offset(form))                                                            \
            MUST((is_shared(form) ? MPI_File_seek_shared : MPI_File_seek)(file, offset,   \
                                                                          MPI_SEEK_SET)); \
        switch (form) {                                                                   \
        case OWN:                                                                         \
            return CALL(verb, DATA, status);                                              \
        case AT:                                                                          \
            return CALL(verb##_at, offset, DATA, status);                                 \
        case SHARED:                                                                      \
            return CALL(verb##_shared, DATA, status);                                     \
        case ALL:                                                                         \
            return CALL(verb##_all, DATA, status);                                        \
        case AT_ALL:                                                                      \
            return CALL(verb##_at_all, offset, DATA, status);                             \
        case ORDERED:                                                                     \
            return CALL(verb##_ordered, DATA, status);                                    \
        case I_OWN:                                                                       \
            return WAITED(CALL(i##verb, DATA, &request));                                 \
        case I_AT:                                                                        \
            return WAITED(CALL(i##verb##_at, offset, DATA, &request));                    \
        case I_SHARED:                                                                    \
            return WAITED(CALL(i##verb##_shared, DATA, &request));                        \
        case I_ALL:                                                                       \
            return WAITED(CALL(i##verb##_all, DATA, &request));                           \
        case I_AT_ALL:                                                                    \
            return WAITED(CALL(i##verb##_at_all, offset, DATA, &request));                \
        case SPLIT_ALL:                                                                   \
            return SPLIT(verb##_all, DATA);                                               \
        case SPLIT_AT_ALL:                                                                \
            return SPLIT(verb##_at_all, offset, DATA);                                    \
        default:                                                                          \
            return SPLIT(verb##_ordered, DATA);                                           \
        }                                                                                 \
    }

DEFINE_IN_FORM(read_in_form, read)
DEFINE_IN_FORM(write_in_form, write)
