/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/io/lib/forms.h"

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
#define WAITED(call) wait_after(call, &request, status)
#define SPLIT(name, ...)                                                  \
    ((result = MPI_File_##name##_begin(file, __VA_ARGS__)) != MPI_SUCCESS \
         ? result                                                         \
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
            return MPI_File_##verb(file, DATA, status);                                   \
        case AT:                                                                          \
            return MPI_File_##verb##_at(file, offset, DATA, status);                      \
        case SHARED:                                                                      \
            return MPI_File_##verb##_shared(file, DATA, status);                          \
        case ALL:                                                                         \
            return MPI_File_##verb##_all(file, DATA, status);                             \
        case AT_ALL:                                                                      \
            return MPI_File_##verb##_at_all(file, offset, DATA, status);                  \
        case ORDERED:                                                                     \
            return MPI_File_##verb##_ordered(file, DATA, status);                         \
        case I_OWN:                                                                       \
            return WAITED(MPI_File_i##verb(file, DATA, &request));                        \
        case I_AT:                                                                        \
            return WAITED(MPI_File_i##verb##_at(file, offset, DATA, &request));           \
        case I_SHARED:                                                                    \
            return WAITED(MPI_File_i##verb##_shared(file, DATA, &request));               \
        case I_ALL:                                                                       \
            return WAITED(MPI_File_i##verb##_all(file, DATA, &request));                  \
        case I_AT_ALL:                                                                    \
            return WAITED(MPI_File_i##verb##_at_all(file, offset, DATA, &request));       \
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
