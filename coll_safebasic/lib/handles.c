/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/handles.h"

void safebasic_note_freed_handle(const opal_object_t *handle)
{
    if (!hotfix_is_on(FIX_coll_freed_handles))
        return;
    hotfix_count(FIX_coll_freed_handles);
    const char *call = handle->obj_class == OBJ_CLASS(ompi_communicator_t) ? "MPI_Comm_free"
                       : handle->obj_class == OBJ_CLASS(ompi_op_t)         ? "MPI_Op_free"
                                                                           : "MPI_Type_free";
    /* The collective may have had no more use for it. */
    if (hotfix_found(FIX_coll_freed_handles, HOTFIX_EXPOSED))
        hotfix_describe(FIX_coll_freed_handles, HOTFIX_EXPOSED, call, "%s",
                        "called before the request of a collective that uses the handle was freed");
}
