#include "common/host/pml_hints.h"

#include <string.h>

#if OMPI_MAJOR_VERSION >= 5
typedef const char info_text;
#else
typedef char info_text;
#endif

static bool (*is_permitted)(ompi_communicator_t *);

static info_text *on_change(opal_infosubscriber_t *object, info_text *key, info_text *value)
{
    (void)key;
    ompi_communicator_t *comm = (ompi_communicator_t *)object;
    bool allowed = opal_str_to_bool(value) && is_permitted(comm);
    comm->c_assertions &= ~(uint32_t)OMPI_COMM_ASSERT_ALLOW_OVERTAKE;
    comm->c_assertions |= allowed ? OMPI_COMM_ASSERT_ALLOW_OVERTAKE : 0;
    return (info_text *)(allowed ? "true" : "false");
}

/* The layout of a private class, an entry in the list of a key's subscribers. */
struct subscription {
    opal_list_item_t link;
    void *unused;
    opal_key_interest_callback_t *callback;
};

/* Subscribing anew would add 7% to the instructions of MPI_Comm_dup. */
static bool take_over_subscription(opal_list_t *callbacks)
{
    if (!callbacks || opal_list_get_size(callbacks) != 1)
        return false;
    struct subscription *only = (struct subscription *)opal_list_get_first(callbacks);
    if (only->link.super.obj_class->cls_sizeof != sizeof *only)
        return false;
    only->callback = on_change;
    return true;
}

void hotfix_guard_overtaking(ompi_communicator_t *comm, bool (*permit)(ompi_communicator_t *))
{
    static char key[] = "mpi_assert_allow_overtaking", otherwise[] = "false";
    opal_list_t *callbacks = NULL;
    opal_hash_table_get_value_ptr(&comm->super.s_subscriber_table, key, strlen(key),
                                  (void **)&callbacks);
    is_permitted = permit;
    if (!OMPI_COMM_CHECK_ASSERT_ALLOW_OVERTAKE(comm) && take_over_subscription(callbacks))
        return;
    /* Undoing the pml's callback afterwards would let another thread see the hint in between. */
    for (opal_list_item_t *item; callbacks && (item = opal_list_remove_first(callbacks));)
        OBJ_RELEASE(item);
    opal_infosubscribe_subscribe(&comm->super, key, otherwise, on_change);
}
