/* SPDX-License-Identifier: BSD-3-Clause */
/* The worker's life, and the registration of memory. */
#include "osc_ucxfix/lib/own_window/worker.h"

#include "common/host/runtime.h"
#include "common/lib/checksum.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

struct ucp_library ucp;
struct worker worker = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int windows;
static pthread_mutex_t joining = PTHREAD_MUTEX_INITIALIZER;

static int progress(void)
{
    bool threads = opal_using_threads();
    if (threads && pthread_mutex_trylock(&worker.lock) != 0)
        return 0;
    unsigned events = worker_poll();
    if (threads)
        pthread_mutex_unlock(&worker.lock);
    return (int)events;
}

/* In the order in which osc/ucx's calls are bound, so that a tool that wraps UCP sees ours. */
static void *find(void *library, const char *name)
{
    void *global = dlsym(RTLD_DEFAULT, name);
    return global ? global : dlsym(library, name);
}

static bool find_functions(void)
{
    /* The handle is kept, so that the library outlives osc/ucx. */
    void *library = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
    bool complete = library != NULL;
#define FIND(name) complete = complete && (ucp.name = find(library, "ucp_" #name));
    UCP_FUNCTIONS(FIND)
#undef FIND
#define FIND_IF_THERE(name) ucp.name = library ? find(library, "ucp_" #name) : NULL;
    UCP_MESSAGE_FUNCTIONS(FIND_IF_THERE)
#undef FIND_IF_THERE
    return complete;
}

static bool node_lacks_rdma(void)
{
    glob_t found;
    bool lacks = glob("/sys/class/infiniband/*", GLOB_NOSORT, NULL, &found) == GLOB_NOMATCH;
    globfree(&found);
    return lacks;
}

/* With the settings and hints of osc/ucx's context (osc_ucx_component.c of 5.0.10). */
static bool make_context(bool with_messages)
{
    ucp_config_t *config;
    if (ucp.config_read("MPI", NULL, &config) != UCS_OK)
        return false;
    ucp_params_t wishes = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED |
                      UCP_PARAM_FIELD_ESTIMATED_NUM_EPS | UCP_PARAM_FIELD_ESTIMATED_NUM_PPN,
        .features = UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64 |
                    (with_messages ? UCP_FEATURE_AM : 0),
        .mt_workers_shared = opal_using_threads(),
        .estimated_num_eps = hotfix_runtime_job_size(),
        .estimated_num_ppn = (size_t)opal_process_info.num_local_peers + 1};
#ifdef HOTFIX_UCX_HAS_NODE_LOCAL_ID
    wishes.field_mask |= UCP_PARAM_FIELD_NODE_LOCAL_ID;
    wishes.node_local_id = (size_t)opal_process_info.my_local_rank;
#endif
    /* The oldest interface that has our calls: a library older than the headers must not warn. */
    ucs_status_t status = ucp.init_version(1, 9, &wishes, config, &worker.context);
    ucp.config_release(config);
    return status == UCS_OK;
}

/* Threads take turns under our lock or the program's. SINGLE would let mlx5 omit the fence between
 * two threads' doorbells, and a session that starts later may bring threads to any job. */
static bool make_worker(void)
{
    const ucp_worker_params_t wishes = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                        .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    return ucp.worker_create(worker.context, &wishes, &worker.handle) == UCS_OK;
}

/* UCX 1.9 does not say, so there the answer is yes. */
static bool has_devices(void)
{
    /* UCS_MEMORY_TYPE_RDMA, which older headers lack. UCX takes no program's buffer for it. */
    const uint64_t on_network_adapter = UCS_BIT(5);
    ucp_context_attr_t facts = {.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES};
    return ucp.context_query(worker.context, &facts) != UCS_OK ||
           (facts.memory_types & ~on_network_adapter) != UCS_BIT(UCS_MEMORY_TYPE_HOST);
}

static bool make_identity(bool with_messages)
{
    ucp_address_t *name;
    size_t name_size;
    if (ucp.worker_get_address(worker.handle, &name, &name_size) != UCS_OK)
        return false;
    const struct registration *first = &worker.first_chunk;
    struct address head = {first->base, (uint32_t)(sizeof head + name_size), has_devices(), false};
    head.takes_checked_puts = with_messages && !head.has_devices && checked_puts_accept();
    size_t size = head.key_offset + first->key_size;
    char *address = malloc(size);
    if (address) {
        memcpy(address, &head, sizeof head);
        memcpy(address + sizeof head, name, name_size);
        memcpy(address + head.key_offset, first->packed_key, first->key_size);
        /* UCP's address holds the worker's unique id. */
        uint64_t unique = hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, address, size);
        worker.identity = (struct identity){unique, address, size, head.has_devices};
    }
    ucp.worker_release_address(worker.handle, name);
    return address != NULL;
}

static bool start(void)
{
    if (!find_functions())
        return false;
    /* Only checked puts use active messages, for which UCP may open more RDMA connections. */
    bool with_messages = ucp.am_send_nbx && node_lacks_rdma();
    if (make_context(with_messages) && make_worker() && slab_open() && make_identity(with_messages))
        return true;
    worker_shut_down();
    return false;
}

const struct identity *worker_join(void)
{
    mutex_enter(&joining);
    bool joined = (worker.handle || start()) &&
                  (windows > 0 || opal_progress_register(progress) == OPAL_SUCCESS);
    windows += joined;
    mutex_leave(&joining);
    return joined ? &worker.identity : NULL;
}

void worker_leave(void)
{
    mutex_enter(&joining);
    HOTFIX_ASSERT(windows > 0);
    if (--windows == 0)
        opal_progress_unregister(progress);
    mutex_leave(&joining);
}

void worker_shut_down(void)
{
    if (windows > 0)
        opal_progress_unregister(progress);
    windows = 0;
    links_forget();
    if (worker.handle)
        ucp.worker_destroy(worker.handle);
    slab_close();
    if (worker.context)
        ucp.cleanup(worker.context);
    free((void *)worker.identity.address);
    worker = (struct worker){.lock = PTHREAD_MUTEX_INITIALIZER};
}

static bool describe(struct registration *memory)
{
    void *packed;
    ucp_mem_attr_t facts = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    if (!memory->base && ucp.mem_query(memory->handle, &facts) == UCS_OK)
        memory->base = facts.address;
    if (!memory->base ||
        ucp.rkey_pack(worker.context, memory->handle, &packed, &memory->key_size) != UCS_OK)
        return false;
    bool fits = memory->key_size <= LARGEST_KEY;
    if (fits)
        memcpy(memory->packed_key, packed, memory->key_size);
    ucp.rkey_buffer_release(packed);
    return fits;
}

bool worker_register(struct registration *memory)
{
    const ucp_mem_map_params_t wishes = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                                       UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                       UCP_MEM_MAP_PARAM_FIELD_FLAGS,
                                         .address = memory->base,
                                         .length = memory->size,
                                         .flags = memory->base ? 0 : UCP_MEM_MAP_ALLOCATE};
    mutex_enter(&worker.lock);
    bool mapped = ucp.mem_map(worker.context, &wishes, &memory->handle) == UCS_OK;
    bool described = mapped && describe(memory);
    if (mapped && !described)
        ucp.mem_unmap(worker.context, memory->handle);
    mutex_leave(&worker.lock);
    return described;
}

void worker_deregister(struct ucp_mem *handle)
{
    mutex_enter(&worker.lock);
    ucp.mem_unmap(worker.context, handle);
    mutex_leave(&worker.lock);
}
