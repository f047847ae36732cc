/* The worker's life, and the registration of memory. */
#include "osc_ucxfix/lib/own_window/worker.h"

#include "common/host/runtime.h"
#include "osc_ucxfix/lib/own_window/digest.h"

#include <stdlib.h>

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

/* With the settings and hints of osc/ucx's context (osc_ucx_component.c of 5.0.10). */
static bool make_context(void)
{
    ucp_config_t *config;
    if (ucp.config_read("MPI", NULL, &config) != UCS_OK)
        return false;
    ucp_params_t wishes = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED |
                      UCP_PARAM_FIELD_ESTIMATED_NUM_EPS | UCP_PARAM_FIELD_ESTIMATED_NUM_PPN,
        .features = UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64,
        .mt_workers_shared = opal_using_threads(),
        .estimated_num_eps = hotfix_runtime_job_size(),
        .estimated_num_ppn = (size_t)opal_process_info.num_local_peers + 1};
#ifdef HOTFIX_UCX_HAS_NODE_LOCAL_ID
    wishes.field_mask |= UCP_PARAM_FIELD_NODE_LOCAL_ID;
    wishes.node_local_id = (size_t)opal_process_info.my_local_rank;
#endif
    /* The oldest interface that has our calls: a library older than the headers must not warn. */
    ucs_status_t status = ucp.init_version(1, 10, &wishes, config, &worker.context);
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

static bool has_devices(void)
{
    /* UCS_MEMORY_TYPE_RDMA, which older headers lack. UCX takes no program's buffer for it. */
    const uint64_t on_network_card = UCS_BIT(5);
    ucp_context_attr_t facts = {.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES};
    return ucp.context_query(worker.context, &facts) != UCS_OK ||
           (facts.memory_types & ~on_network_card) != UCS_BIT(UCS_MEMORY_TYPE_HOST);
}

static bool make_identity(void)
{
    ucp_address_t *name;
    size_t name_size;
    if (ucp.worker_get_address(worker.handle, &name, &name_size) != UCS_OK)
        return false;
    const struct chunk *first = worker.root->chunks;
    const struct address head = {first->base, (uint32_t)(sizeof head + name_size), has_devices()};
    size_t size = head.key_offset + first->key_size;
    char *address = malloc(size);
    if (address) {
        memcpy(address, &head, sizeof head);
        memcpy(address + sizeof head, name, name_size);
        memcpy(address + head.key_offset, first->packed_key, first->key_size);
        /* UCP's address holds the worker's unique id. */
        worker.identity =
            (struct fabric_identity){digest(0, address, size), address, size, head.has_devices};
    }
    ucp.worker_release_address(worker.handle, name);
    return address != NULL;
}

static bool start(void)
{
    if (ucp_library_find() && make_context() && make_worker() && (worker.root = slab_open()) &&
        make_identity())
        return true;
    fabric_shut_down();
    return false;
}

const struct fabric_identity *fabric_join(void)
{
    mutex_enter(&joining);
    bool joined = (worker.handle || start()) &&
                  (windows > 0 || opal_progress_register(progress) == OPAL_SUCCESS);
    windows += joined;
    mutex_leave(&joining);
    return joined ? &worker.identity : NULL;
}

void fabric_leave(void)
{
    mutex_enter(&joining);
    if (--windows == 0)
        opal_progress_unregister(progress);
    mutex_leave(&joining);
}

void fabric_shut_down(void)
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

static bool describe(struct fabric_memory *memory)
{
    void *packed;
    ucp_mem_attr_t facts = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    if (!memory->base && ucp.mem_query(memory->registration, &facts) == UCS_OK)
        memory->base = facts.address;
    if (!memory->base ||
        ucp.rkey_pack(worker.context, memory->registration, &packed, &memory->key_size) != UCS_OK)
        return false;
    bool fits = memory->key_size <= LARGEST_KEY;
    if (fits)
        memcpy(memory->packed_key, packed, memory->key_size);
    ucp.rkey_buffer_release(packed);
    return fits;
}

bool fabric_register(void *base, size_t size, struct fabric_memory *memory)
{
    const ucp_mem_map_params_t wishes = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                                       UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                       UCP_MEM_MAP_PARAM_FIELD_FLAGS,
                                         .address = base,
                                         .length = size,
                                         .flags = base ? 0 : UCP_MEM_MAP_ALLOCATE};
    memory->base = base;
    mutex_enter(&worker.lock);
    bool mapped = ucp.mem_map(worker.context, &wishes, &memory->registration) == UCS_OK;
    bool described = mapped && describe(memory);
    if (mapped && !described)
        ucp.mem_unmap(worker.context, memory->registration);
    mutex_leave(&worker.lock);
    return described;
}

void fabric_deregister(fabric_registration registration)
{
    mutex_enter(&worker.lock);
    ucp.mem_unmap(worker.context, registration);
    mutex_leave(&worker.lock);
}
