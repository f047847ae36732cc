/* SPDX-License-Identifier: BSD-3-Clause */
/* References to a communicator that outlast MPI_Comm_free.
 *
 * Up to 5.0.10, an intercommunicator whose context id is below its parent's has a spare reference
 * and a mark. MPI_Comm_free releases a marked communicator until it is gone, whoever holds it.
 * Later releases set no mark, and their headers do not name it. The plugins may be built with the
 * headers of one kind and run on the other, so the bit is named here and tested at run time. */
#ifndef HOTFIX_HOST_COMM_REFERENCES_H
#define HOTFIX_HOST_COMM_REFERENCES_H

#include "common/host/headers.h"
#include "common/host/patch.h"

enum {
    HOTFIX_COMM_SPARE_MARK = 0x4000
};

#ifdef OMPI_COMM_EXTRA_RETAIN
_Static_assert(HOTFIX_COMM_SPARE_MARK == OMPI_COMM_EXTRA_RETAIN, "the mark is Open MPI's");
#endif

/* coll/han marks intracommunicators of its own, which need their spare reference in MPI_Finalize
 * and are left alone. */
static inline bool hotfix_comm_is_marked(const ompi_communicator_t *comm)
{
    return OPAL_UNLIKELY(comm->c_flags & HOTFIX_COMM_SPARE_MARK) && OMPI_COMM_IS_INTER(comm);
}

/* Removes the mark, and returns whether there was one. Of several threads, only one finds it. */
static inline bool hotfix_comm_unmark(ompi_communicator_t *comm)
{
    return hotfix_comm_is_marked(comm) &&
           HOTFIX_CLEAR_FLAG(comm->c_flags, (uint32_t)HOTFIX_COMM_SPARE_MARK);
}

/* Keeps a communicator alive until OBJ_RELEASE. A spare reference becomes the caller's. */
static inline void hotfix_comm_retain(ompi_communicator_t *comm)
{
    if (!hotfix_comm_unmark(comm))
        OBJ_RETAIN(comm);
}

#endif
