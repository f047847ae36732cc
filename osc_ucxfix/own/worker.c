/* The worker's life, its links and its registered memory. */
#include "osc_ucxfix/own/worker.h"

#include "common/host/runtime.h"
#include "osc_ucxfix/digest.h"
#include "osc_ucxfix/range_map.h"

const bool fabric_is_built = true;

struct worker worker = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Filed under the digest of the address, which holds the peer worker's unique id. */
struct known_link {
    struct range range;
    fabric_link link;
};

static struct range_map links = {.stride = sizeof(struct known_link)};
static ucp_address_t *address;
static size_t address_size;
static int windows;
static pthread_mutex_t joining = PTHREAD_MUTEX_INITIALIZER;

static int progress(void)
{
    bool threads = opal_using_threads();
    if (threads && pthread_mutex_trylock(&worker.lock) != 0)
        return 0;
    unsigned events = ucp.worker_progress(worker.handle);
    if (threads)
        pthread_mutex_unlock(&worker.lock);
    return (int)events;
}

/* With the same settings from the environment as osc/ucx's context. */
static bool make_context(void)
{
    ucp_config_t *config;
    if (ucp.config_read("MPI", NULL, &config) != UCS_OK)
        return false;
    const ucp_params_t wishes = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS,
        .features = UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64,
        .estimated_num_eps = hotfix_runtime_job_size()};
    /* The oldest interface that has our calls: a library older than the headers must not warn. */
    ucs_status_t status = ucp.init_version(1, 10, &wishes, config, &worker.context);
    ucp.config_release(config);
    return status == UCS_OK;
}

static bool start(void)
{
    const ucp_worker_params_t wishes = {
        .field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
        .thread_mode = opal_using_threads() ? UCS_THREAD_MODE_SERIALIZED : UCS_THREAD_MODE_SINGLE};
    if (ucp_library_find() && make_context() &&
        ucp.worker_create(worker.context, &wishes, &worker.handle) == UCS_OK &&
        ucp.worker_get_address(worker.handle, &address, &address_size) == UCS_OK)
        return true;
    fabric_shut_down();
    return false;
}

bool fabric_join(void)
{
    mutex_enter(&joining);
    bool joined = (worker.handle || start()) &&
                  (windows > 0 || opal_progress_register(progress) == OPAL_SUCCESS);
    windows += joined;
    mutex_leave(&joining);
    return joined;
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
    if (address)
        ucp.worker_release_address(worker.handle, address);
    if (worker.handle)
        ucp.worker_destroy(worker.handle);
    if (worker.context)
        ucp.cleanup(worker.context);
    range_map_clear(&links);
    windows = 0;
    address = NULL;
    worker.handle = NULL;
    worker.context = NULL;
}

const void *fabric_address(size_t *size)
{
    *size = address_size;
    return address;
}

fabric_link fabric_connect(const void *peer, size_t size)
{
    const ucp_ep_params_t wishes = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = peer};
    uint64_t name = digest(0, peer, size);
    mutex_enter(&worker.lock);
    struct known_link *known = (struct known_link *)range_map_find(&links, name);
    if (!known)
        known = (struct known_link *)range_map_insert(&links, name, 0);
    if (known && !known->link && ucp.ep_create(worker.handle, &wishes, &known->link) != UCS_OK)
        known->link = NULL;
    fabric_link link = known ? known->link : NULL;
    mutex_leave(&worker.lock);
    return link;
}

static bool describe(struct fabric_memory *memory)
{
    ucp_mem_attr_t facts = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    if (!memory->base && ucp.mem_query(memory->registration, &facts) == UCS_OK)
        memory->base = facts.address;
    return memory->base && ucp.rkey_pack(worker.context, memory->registration, &memory->packed_key,
                                         &memory->key_size) == UCS_OK;
}

bool fabric_register(void *base, size_t size, struct fabric_memory *memory)
{
    const ucp_mem_map_params_t wishes = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                                       UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                       UCP_MEM_MAP_PARAM_FIELD_FLAGS,
                                         .address = base,
                                         .length = size,
                                         .flags = base ? 0 : UCP_MEM_MAP_ALLOCATE};
    *memory = (struct fabric_memory){.base = base};
    mutex_enter(&worker.lock);
    bool mapped = ucp.mem_map(worker.context, &wishes, &memory->registration) == UCS_OK;
    bool described = mapped && describe(memory);
    if (mapped && !described)
        ucp.mem_unmap(worker.context, memory->registration);
    mutex_leave(&worker.lock);
    if (!described)
        *memory = (struct fabric_memory){0};
    return described;
}

void fabric_release_packed_key(struct fabric_memory *memory)
{
    if (memory->packed_key)
        ucp.rkey_buffer_release(memory->packed_key);
    memory->packed_key = NULL;
}

void fabric_deregister(fabric_registration registration)
{
    if (!registration)
        return;
    mutex_enter(&worker.lock);
    ucp.mem_unmap(worker.context, registration);
    mutex_leave(&worker.lock);
}

fabric_key fabric_unpack(fabric_link link, const void *packed_key)
{
    fabric_key key;
    mutex_enter(&worker.lock);
    ucs_status_t status = ucp.ep_rkey_unpack(link, packed_key, &key);
    mutex_leave(&worker.lock);
    return status == UCS_OK ? key : NULL;
}

void fabric_release_key(fabric_key key)
{
    if (!key)
        return;
    mutex_enter(&worker.lock);
    ucp.rkey_destroy(key);
    mutex_leave(&worker.lock);
}

void *fabric_mapping(fabric_key key, uint64_t at)
{
    void *pointer;
    mutex_enter(&worker.lock);
    ucs_status_t status = ucp.rkey_ptr(key, at, &pointer);
    mutex_leave(&worker.lock);
    return status == UCS_OK ? pointer : NULL;
}
