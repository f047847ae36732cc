/* SPDX-License-Identifier: BSD-3-Clause */
/* A host in which the one-sided plugin finds neither osc/ucx's imports, nor osc/rdma's limit, nor
 * the handler of a hint. This program hides them, from that plugin alone. UCX also refuses to
 * register a region. */
#include "reproducers/osc/lib/windows.h"

#include <dlfcn.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define OF_UCX(name) \
    ((__typeof__(name) *)dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), #name))

static bool refuses_memory;

static bool is_in_plugin(const void *caller)
{
    Dl_info found;
    return dladdr(caller, &found) && strstr(found.dli_fname, "mca_osc_ucxfix");
}

#pragma GCC visibility push(default)

int mca_base_var_find_by_name(const char *name, int *index);
int opal_hash_table_get_value_ptr(void *table, const void *key, size_t size, void **value);
int8_t ucp_mem_map(void *context, const void *parameters, void **handle);
int8_t ucp_mem_unmap(void *context, void *handle);

int dladdr1(const void *address, Dl_info *info, void **extra_info, int flags)
{
    return is_in_plugin(__builtin_return_address(0))
               ? 0
               : REAL(dladdr1)(address, info, extra_info, flags);
}

int mca_base_var_find_by_name(const char *name, int *index)
{
    return strcmp(name, "osc_rdma_max_attach") == 0 && is_in_plugin(__builtin_return_address(0))
               ? -1
               : REAL(mca_base_var_find_by_name)(name, index);
}

int opal_hash_table_get_value_ptr(void *table, const void *key, size_t size, void **value)
{
    return size == strlen("no_locks") && is_in_plugin(__builtin_return_address(0))
               ? -1
               : REAL(opal_hash_table_get_value_ptr)(table, key, size, value);
}

/* osc/ucx has begun to change its table when it calls this. */
int8_t ucp_mem_map(void *context, const void *parameters, void **handle)
{
    if (refuses_memory)
        return -1;
    return OF_UCX(ucp_mem_map)(context, parameters, handle);
}

/* 4.1 unmaps what it failed to map. */
int8_t ucp_mem_unmap(void *context, void *handle)
{
    if (refuses_memory)
        return 0;
    return OF_UCX(ucp_mem_unmap)(context, handle);
}

#pragma GCC visibility pop

REPRODUCER(strange_host)
{
    need_ranks(2);
    struct exposed exposed =
        expose(MPI_COMM_WORLD, MPI_WIN_FLAVOR_CREATE, sizeof(long), MPI_INFO_NULL);
    put_long(exposed.win, 7, (world_rank + 1) % world_size, 0);
    settle(exposed.win);
    EXPECT_EQUAL(*(long *)exposed.memory, 7);
    withdraw(&exposed);

    MPI_Win win = dynamic_window();
    refuses_memory = true;
    expect(MPI_Win_attach(win, fresh_pages(1), PAGE) != MPI_SUCCESS, "the attach did not fail");
    refuses_memory = false;
    MUST(MPI_Win_free(&win));
}
