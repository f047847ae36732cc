/* SPDX-License-Identifier: BSD-3-Clause */
/* Preloaded, makes the ob1 and the btls of a real Open MPI differ from what pml/sync knows, in the
 * way that OTHER_OB1 names. Stock still carries short messages. */
#include "common/host/headers.h"
#include "opal/mca/btl/base/base.h"
#include "opal/util/if.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define STOCK(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

EXPORT int mca_bml_base_init(bool progress_threads, bool mpi_threads);

static bool differs_in(const char *way)
{
    const char *chosen = getenv("OTHER_OB1");
    return chosen && strcmp(chosen, way) == 0;
}

EXPORT void opal_class_initialize(opal_class_t *class)
{
    if (differs_in("transfers") && strcmp(class->cls_name, "mca_pml_ob1_rdma_frag_t") == 0)
        class->cls_sizeof -= sizeof(void *); /* their list has been given the true size */
    if (differs_in("endpoints") && strcmp(class->cls_name, "mca_btl_tcp_proc_t") == 0)
        class->cls_name = "another class";
    STOCK(opal_class_initialize)(class);
}

static bool is_in_pml_sync(const void *code)
{
    Dl_info place;
    return dladdr(code, &place) && strstr(place.dli_fname, "mca_pml_sync");
}

/* To pml/sync, no module of btl/tcp then holds the address of an interface. */
EXPORT int opal_ifindextoaddr(int index, struct sockaddr *address, unsigned size)
{
    if (differs_in("modules") && is_in_pml_sync(__builtin_return_address(0)))
        return OPAL_ERROR;
    return STOCK(opal_ifindextoaddr)(index, address, size);
}

/* To pml/sync, libmpi then imports nothing. */
EXPORT int dladdr1(const void *address, Dl_info *info, void **extra_info, int flags)
{
    if (differs_in("imports") && is_in_pml_sync(__builtin_return_address(0)))
        return 0;
    return STOCK(dladdr1)(address, info, extra_info, flags);
}

static mca_btl_base_registration_handle_t *fail_to_register(mca_btl_base_module_t *btl,
                                                            struct mca_btl_base_endpoint_t *peer,
                                                            void *start, size_t size,
                                                            uint32_t flags)
{
    (void)btl, (void)peer, (void)start, (void)size, (void)flags;
    return NULL;
}

int mca_bml_base_init(bool progress_threads, bool mpi_threads)
{
    int status = STOCK(mca_bml_base_init)(progress_threads, mpi_threads);
    opal_list_t *all = dlsym(RTLD_DEFAULT, "mca_btl_base_modules_initialized");
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, all, mca_btl_base_selected_module_t)
        if (differs_in("registration") && !(selected->btl_module->btl_flags & MCA_BTL_FLAGS_GET))
            selected->btl_module->btl_register_mem = fail_to_register;
    return status;
}
