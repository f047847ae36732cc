/* The worker's life, its links and its registered memory. */
#include "osc_ucxfix/own/worker.h"

#include "common/host/runtime.h"
#include "osc_ucxfix/digest.h"
#include "osc_ucxfix/range_map.h"

#include <stdlib.h>

const bool fabric_is_built = true;

struct worker worker = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Filed under the digest of the address, which holds the peer worker's unique id. */
struct known_link {
    struct range range;
    fabric_link link;
};

/* How peers reach this process. UCP's address and the mailbox's key follow. */
struct address {
    uint64_t mailbox, key_offset;
};

static struct range_map links = {.stride = sizeof(struct known_link)};
static struct address *address;
static size_t address_size;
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

static bool make_address(void)
{
    ucp_address_t *name;
    size_t name_size;
    const struct fabric_memory *mailbox = &worker.mailbox;
    if (!fabric_register(NULL, sizeof(struct mailbox), &worker.mailbox) ||
        ucp.worker_get_address(worker.handle, &name, &name_size) != UCS_OK)
        return false;
    memset(mailbox->base, 0, sizeof(struct mailbox));
    address_size = sizeof *address + name_size + mailbox->key_size;
    address = malloc(address_size);
    if (address) {
        *address = (struct address){(uintptr_t)mailbox->base, sizeof *address + name_size};
        memcpy(address + 1, name, name_size);
        memcpy((char *)address + address->key_offset, mailbox->packed_key, mailbox->key_size);
    }
    ucp.worker_release_address(worker.handle, name);
    return address != NULL;
}

static bool start(void)
{
    const ucp_worker_params_t wishes = {
        .field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
        .thread_mode = opal_using_threads() ? UCS_THREAD_MODE_SERIALIZED : UCS_THREAD_MODE_SINGLE};
    if (ucp_library_find() && make_context() &&
        ucp.worker_create(worker.context, &wishes, &worker.handle) == UCS_OK && make_address())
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

static void drop_links(void)
{
    for (uint32_t index = 1; index <= links.highest_index; index++) {
        fabric_link link = ((struct known_link *)range_at(&links, index))->link;
        if (link)
            fabric_release_key(link->mailbox_key);
        free(link);
    }
    range_map_clear(&links);
}

void fabric_shut_down(void)
{
    if (windows > 0)
        opal_progress_unregister(progress);
    drop_links();
    if (worker.handle)
        ucp.worker_destroy(worker.handle);
    fabric_release_packed_key(&worker.mailbox);
    fabric_deregister(worker.mailbox.registration);
    if (worker.context)
        ucp.cleanup(worker.context);
    free(address);
    windows = 0;
    address = NULL;
    worker.handle = NULL;
    worker.context = NULL;
    worker.mailbox = (struct fabric_memory){0};
}

const void *fabric_address(size_t *size)
{
    *size = address_size;
    return address;
}

static void map_mailbox(fabric_link link, const char *peer)
{
    struct address header;
    void *mailbox;
    memcpy(&header, peer, sizeof header);
    if (ucp.ep_rkey_unpack(link->endpoint, peer + header.key_offset, &link->mailbox_key) != UCS_OK)
        link->mailbox_key = NULL;
    else if (ucp.rkey_ptr(link->mailbox_key, header.mailbox, &mailbox) == UCS_OK)
        link->errand.mailbox = mailbox;
}

static fabric_link make_link(const char *peer)
{
    const ucp_ep_params_t wishes = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = (const void *)(peer + sizeof(struct address))};
    fabric_link link = calloc(1, sizeof *link);
    if (!link || ucp.ep_create(worker.handle, &wishes, &link->endpoint) != UCS_OK) {
        free(link);
        return NULL;
    }
    map_mailbox(link, peer);
    return link;
}

fabric_link fabric_connect(const void *peer, size_t size)
{
    uint64_t name = digest(0, peer, size);
    mutex_enter(&worker.lock);
    struct known_link *known = (struct known_link *)range_map_find(&links, name);
    if (!known)
        known = (struct known_link *)range_map_insert(&links, name, 0);
    if (known && !known->link)
        known->link = make_link(peer);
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
    ucs_status_t status = ucp.ep_rkey_unpack(link->endpoint, packed_key, &key);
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
