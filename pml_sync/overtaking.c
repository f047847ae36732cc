/* With mpi_assert_allow_overtaking, 4.1's ob1 stops numbering messages, those of collectives too.
 * Ranks switch at different times, so one waits for a number that never comes. MPI lets a hint be
 * ignored, and we do. All members must, since one that honoured it would send no numbers. */
#include "common/host/pml_hints.h"
#include "pml_sync/fixes.h"

static mca_pml_base_module_add_comm_fn_t stock_add_comm;

static bool permit(ompi_communicator_t *comm)
{
    if (!hotfix_in(hotfix_fixes_for(comm), FIX_overtaking_hint))
        return true;
    hotfix_count(FIX_overtaking_hint);
    return false;
}

static int add_comm(ompi_communicator_t *comm)
{
    int status = stock_add_comm(comm);
    if (status == OMPI_SUCCESS)
        hotfix_guard_overtaking(comm, permit);
    return status;
}

void overtaking_start(void)
{
    if (hotfix_is_on(FIX_overtaking_hint))
        INTERPOSE(mca_pml.pml_add_comm, stock_add_comm, add_comm);
}
