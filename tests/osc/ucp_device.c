/* SPDX-License-Identifier: BSD-3-Clause */
/* Dynamic windows on memory that only UCP can reach, as a GPU's is under an Open MPI that was built
 * without GPU support. The processor faults on it. This program wraps UCP's functions, which find
 * the data in a shadow. It also checks what UCP is told about the job. */
#include "reproducers/osc/lib/windows.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <ucp/api/ucp.h>

/* The same address in all ranks. */
#define DEVICE UINT64_C(0x200000000000)
#define REAL(name) \
    ((__typeof__(name) *)dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), #name))

enum {
    SIZE = 3 * PAGE,
    COUNT = 8,
    ROUNDS = 200 /* enough for a shortcut that depends on timing to be taken */
};

static bool has_device;
static const void *watched; /* must not be the source of a put */
static unsigned calls;      /* of UCP, that send something */
static ucp_params_t last_context;
static ucs_thread_mode_t last_thread_mode;

static uint64_t reach(uint64_t address)
{
    return address - DEVICE < SIZE ? address + SIZE : address;
}

static long *seen(const void *pointer)
{
    return (long *)reach((uintptr_t)pointer);
}

#pragma GCC visibility push(default)

ucs_status_t ucp_init_version(unsigned api_major_version, unsigned api_minor_version,
                              const ucp_params_t *params, const ucp_config_t *config,
                              ucp_context_h *context_p)
{
    last_context = *params;
    return REAL(ucp_init_version)(api_major_version, api_minor_version, params, config, context_p);
}

ucs_status_t ucp_worker_create(ucp_context_h context, const ucp_worker_params_t *params,
                               ucp_worker_h *worker_p)
{
    last_thread_mode = params->thread_mode;
    return REAL(ucp_worker_create)(context, params, worker_p);
}

ucs_status_t ucp_context_query(ucp_context_h context_p, ucp_context_attr_t *attr)
{
    ucs_status_t status = REAL(ucp_context_query)(context_p, attr);
    if (has_device && (attr->field_mask & UCP_ATTR_FIELD_MEMORY_TYPES))
        attr->memory_types |= UCS_BIT(UCS_MEMORY_TYPE_CUDA);
    return status;
}

ucs_status_t ucp_mem_map(ucp_context_h context, const ucp_mem_map_params_t *params,
                         ucp_mem_h *memh_p)
{
    ucp_mem_map_params_t shadowed = *params;
    shadowed.address = seen(params->address);
    return REAL(ucp_mem_map)(context, &shadowed, memh_p);
}

ucs_status_t ucp_put_nbi(ucp_ep_h ep, const void *buffer, size_t length, uint64_t remote_addr,
                         ucp_rkey_h rkey)
{
    return REAL(ucp_put_nbi)(ep, seen(buffer), length, reach(remote_addr), rkey);
}

ucs_status_t ucp_get_nbi(ucp_ep_h ep, void *buffer, size_t length, uint64_t remote_addr,
                         ucp_rkey_h rkey)
{
    return REAL(ucp_get_nbi)(ep, seen(buffer), length, reach(remote_addr), rkey);
}

ucs_status_ptr_t ucp_put_nbx(ucp_ep_h ep, const void *buffer, size_t count, uint64_t remote_addr,
                             ucp_rkey_h rkey, const ucp_request_param_t *param)
{
    calls++;
    expect(buffer != watched, "a column on the host was copied block by block");
    return REAL(ucp_put_nbx)(ep, seen(buffer), count, reach(remote_addr), rkey, param);
}

ucs_status_ptr_t ucp_get_nbx(ucp_ep_h ep, void *buffer, size_t count, uint64_t remote_addr,
                             ucp_rkey_h rkey, const ucp_request_param_t *param)
{
    calls++;
    return REAL(ucp_get_nbx)(ep, seen(buffer), count, reach(remote_addr), rkey, param);
}

ucs_status_ptr_t ucp_am_send_nbx(ucp_ep_h ep, unsigned id, const void *header, size_t header_length,
                                 const void *buffer, size_t count, const ucp_request_param_t *param)
{
    calls++;
    return REAL(ucp_am_send_nbx)(ep, id, header, header_length, buffer, count, param);
}

#pragma GCC visibility pop

static long *rank_s_memory(void)
{
    char *memory = mmap((void *)DEVICE, 2L * SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (memory != (char *)DEVICE || mprotect(memory, SIZE, PROT_NONE) != 0)
        give_up("cannot map the device");
    return has_device ? (long *)memory : seen(memory);
}

struct trial {
    MPI_Win win;
    int rank;
    MPI_Aint at;
    long *origin, *result;
};

static void expect_fetched(const struct trial *trial, int index, long value)
{
    MUST(MPI_Win_flush(trial->rank, trial->win));
    EXPECT_EQUAL(seen(trial->result)[index], value);
}

/* What stock leaves to UCP too. */
static void copy(const struct trial *t, long round)
{
    seen(t->origin)[COUNT - 1] = -round;
    MUST(MPI_Put(t->origin, COUNT, MPI_LONG, t->rank, t->at, COUNT, MPI_LONG, t->win));
    MUST(MPI_Win_flush(t->rank, t->win));
    MUST(MPI_Get(t->result, COUNT, MPI_LONG, t->rank, t->at, COUNT, MPI_LONG, t->win));
    expect_fetched(t, COUNT - 1, -round);
    seen(t->origin)[COUNT - 1] = round;
    MUST(MPI_Accumulate(t->origin, COUNT, MPI_LONG, t->rank, t->at, COUNT, MPI_LONG, MPI_REPLACE,
                        t->win));
    MUST(MPI_Win_flush(t->rank, t->win));
    MUST(MPI_Get_accumulate(NULL, 0, MPI_LONG, t->result, COUNT, MPI_LONG, t->rank, t->at, COUNT,
                            MPI_LONG, MPI_NO_OP, t->win));
    expect_fetched(t, COUNT - 1, round);
}

static void compute(const struct trial *t, long round)
{
    const MPI_Aint last = t->at + (COUNT - 1) * (MPI_Aint)sizeof(long);
    MUST(MPI_Get_accumulate(t->origin, COUNT, MPI_LONG, t->result, COUNT, MPI_LONG, t->rank, t->at,
                            COUNT, MPI_LONG, MPI_SUM, t->win));
    expect_fetched(t, COUNT - 1, round);
    MUST(MPI_Fetch_and_op(t->origin + COUNT - 1, t->result, MPI_LONG, t->rank, last, MPI_SUM,
                          t->win));
    expect_fetched(t, 0, 2 * round);
    seen(t->origin)[0] = 3 * round;
    MUST(MPI_Compare_and_swap(t->origin + COUNT - 1, t->origin, t->result, MPI_LONG, t->rank, last,
                              t->win));
    expect_fetched(t, 0, 3 * round);
    MUST(MPI_Get(t->result, 1, MPI_LONG, t->rank, last, 1, MPI_LONG, t->win));
    expect_fetched(t, 0, round);
}

/* Where the processor can read a column, it is packed at once. Elsewhere UCP must copy it. */
static void add_column(const struct trial *t)
{
    MPI_Datatype column;
    MPI_Type_vector(COUNT, 1, 2, MPI_LONG, &column);
    MPI_Type_commit(&column);
    long on_host[2 * COUNT];
    for (int i = 0; i < 2 * COUNT; i++)
        seen(t->origin)[i] = on_host[i] = i;
    MUST(
        MPI_Accumulate(t->origin, 1, column, t->rank, t->at, COUNT, MPI_LONG, MPI_REPLACE, t->win));
    MUST(MPI_Accumulate(t->origin, 1, column, t->rank, t->at, COUNT, MPI_LONG, MPI_SUM, t->win));
    watched = on_host;
    MUST(MPI_Accumulate(on_host, 1, column, t->rank, t->at, COUNT, MPI_LONG, MPI_SUM, t->win));
    watched = NULL;
    MUST(MPI_Get_accumulate(NULL, 0, MPI_LONG, t->result, COUNT, MPI_LONG, t->rank, t->at, COUNT,
                            MPI_LONG, MPI_NO_OP, t->win));
    for (int i = 0; i < COUNT; i++)
        expect_fetched(t, i, 3L * 2 * i);
    MPI_Type_free(&column);
}

static void use_window(MPI_Comm comm, long *memory)
{
    int ranks;
    struct trial trial = {.origin = memory + PAGE / sizeof *memory,
                          .result = memory + 2 * PAGE / sizeof *memory};
    MPI_Aint places[2], mine = (MPI_Aint)memory;
    MPI_Comm_size(comm, &ranks);
    MUST(MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &trial.win));
    MUST(MPI_Win_attach(trial.win, memory, PAGE));
    MUST(MPI_Allgather(&mine, 1, MPI_AINT, places, 1, MPI_AINT, comm));
    for (; world_rank == 0 && trial.rank < ranks; trial.rank++) {
        trial.at = places[trial.rank];
        MUST(MPI_Win_lock(MPI_LOCK_SHARED, trial.rank, 0, trial.win));
        for (long round = 1; round <= ROUNDS; round++) {
            copy(&trial, round);
            if (has_argument("compute"))
                compute(&trial, round);
        }
        if (has_argument("compute"))
            add_column(&trial);
        MUST(MPI_Win_unlock(trial.rank, trial.win));
    }
    MUST(MPI_Barrier(comm));
    MUST(MPI_Win_detach(trial.win, memory));
    MUST(MPI_Win_free(&trial.win));
}

/* Arguments: which of "origin" and "target" have a device; "compute" for atomics and sums too; and
 * "alone" for a window on MPI_COMM_SELF too. */
REPRODUCER(device_windows)
{
    if (world_size != 2)
        give_up("this needs two ranks");
    has_device = has_argument(world_rank == 0 ? "origin" : "target");
    long *memory = rank_s_memory();
    use_window(MPI_COMM_WORLD, memory);
    if (has_argument("alone"))
        use_window(MPI_COMM_SELF, memory);
}

/* Over TCP, a small put to a region that the origin has used is one message and its answer, unless
 * the node has an RDMA adapter. The target refuses it once it has detached the region. */
REPRODUCER(checked_puts)
{
    static long memory[2];
    MPI_Win win = dynamic_window();
    MPI_Aint at = address_on(1, memory);
    for (long longs = 2; longs > 0; longs--) {
        const long values[2] = {longs, -longs};
        MUST(MPI_Win_attach(win, memory, longs * (MPI_Aint)sizeof(long)));
        MUST(MPI_Barrier(MPI_COMM_WORLD));
        if (world_rank == 0) {
            MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win));
            EXPECT_CLASS(MPI_Put(values, 2, MPI_LONG, 1, at, 2, MPI_LONG, win),
                         longs == 2 ? MPI_SUCCESS : MPI_ERR_RMA_RANGE);
            MUST(MPI_Win_flush(1, win));
            MUST(MPI_Put(&values[1], 1, MPI_LONG, 1, at, 1, MPI_LONG, win));
            MUST(MPI_Win_flush(1, win));
            calls = 0;
            MUST(MPI_Put(values, 1, MPI_LONG, 1, at, 1, MPI_LONG, win));
            EXPECT_EQUAL(calls, has_argument("beside-rdma") ? 2 : 1);
            MUST(MPI_Win_unlock(1, win));
        }
        settle(win);
        if (world_rank == 1)
            expect(memory[0] == longs && memory[1] == -2, "found %ld, %ld", memory[0], memory[1]);
        MUST(MPI_Win_detach(win, memory));
    }
    MUST(MPI_Win_free(&win));
}

/* mlx5 leaves out the fence between two threads' doorbells if a worker is said to have one. */
REPRODUCER_STARTED(serialized_worker, WITHOUT_MPI)
{
    int provided;
    MPI_Win win;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    MUST(MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    EXPECT_EQUAL(last_thread_mode, UCS_THREAD_MODE_SERIALIZED);
    EXPECT_EQUAL(last_context.estimated_num_eps, world_size);
    EXPECT_EQUAL(last_context.estimated_num_ppn, world_size);
    expect(last_context.field_mask & UCP_PARAM_FIELD_ESTIMATED_NUM_PPN, "no ranks a node given");
    MUST(MPI_Win_free(&win));
    MPI_Finalize();
}
