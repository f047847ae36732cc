/* SPDX-License-Identifier: BSD-3-Clause */
/* One mapping in two halves: the addresses that MPI gets, which no load or store may touch, and
 * the bytes that they stand for. */
#include "reproducers/stacks/device_memory.h"

#include "reproducers/harness.h"

#include <dlfcn.h>
#include <stdint.h>
#include <sys/mman.h>

#define CAPACITY ((size_t)1 << 28)

static char *addresses;
static size_t used;

static bool is_on_device(const void *address)
{
    return addresses && (uintptr_t)address - (uintptr_t)addresses < CAPACITY;
}

void *contents_of(const void *address)
{
    return (char *)address + (is_on_device(address) ? CAPACITY : 0);
}

static int copy(void *to, const void *from, size_t bytes)
{
    memmove(contents_of(to), contents_of(from), bytes);
    return 0;
}

/* The start of opal_accelerator_base_module_t, in opal/mca/accelerator/accelerator.h of 5.0. */
struct accelerator {
    int (*check_addr)(const void *address, int *device, uint64_t *flags);
    void *streams_and_events[5];
    int (*mem_copy)(int to_device, int from_device, void *to, const void *from, size_t bytes,
                    int direction);
    int (*mem_move)(int to_device, int from_device, void *to, const void *from, size_t bytes,
                    int direction);
};

static int accelerator_has(const void *address, int *device, uint64_t *flags)
{
    *device = is_on_device(address) ? 0 : -1;
    *flags = 0;
    return is_on_device(address);
}

static int accelerator_copy(int to_device, int from_device, void *to, const void *from,
                            size_t bytes, int direction)
{
    (void)to_device, (void)from_device, (void)direction;
    return copy(to, from, bytes);
}

static bool become_accelerator(void)
{
    struct accelerator *module = dlsym(RTLD_DEFAULT, "opal_accelerator");
    if (!module)
        return false;
    module->check_addr = accelerator_has;
    module->mem_copy = module->mem_move = accelerator_copy;
    return true;
}

/* opal_common_cuda_function_table_t, in opal/datatype/opal_datatype_cuda.h of 4.1. */
struct cuda_functions {
    int (*is_gpu_buffer)(const void *address, void *convertor);
    void *memcpy_async;
    int (*memcpy_now)(void *to, const void *from, size_t bytes);
    int (*memmove_now)(void *to, const void *from, size_t bytes);
};

static bool serves_as_cuda;

static int cuda_has(const void *address, void *convertor)
{
    (void)convertor;
    return is_on_device(address);
}

static int fill_cuda_functions(struct cuda_functions *functions)
{
    *functions = (struct cuda_functions){cuda_has, NULL, copy, copy};
    serves_as_cuda = true;
    return 0;
}

/* 4.1 fills its table once, on the first question about a buffer, which MPI_Init may ask. */
__attribute__((constructor)) static void become_cuda(void)
{
    void (*offer)(int (*fill)(struct cuda_functions *));
    bool (*ask)(char *, char *);
    *(void **)&offer = dlsym(RTLD_DEFAULT, "opal_cuda_add_initialization_function");
    *(void **)&ask = dlsym(RTLD_DEFAULT, "opal_cuda_check_bufs");
    if (!getenv("REPRODUCE_DEVICE") || !offer || !ask)
        return;
    offer(fill_cuda_functions);
    ask(NULL, NULL);
}

static void plug_in(void)
{
    if (!getenv("REPRODUCE_DEVICE") || !(serves_as_cuda || become_accelerator()))
        give_up("device memory needs REPRODUCE_DEVICE=1, and on 4.1 a build with CUDA support");
    char *both =
        mmap(NULL, 2 * CAPACITY, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (both == MAP_FAILED || mprotect(both + CAPACITY, CAPACITY, PROT_READ | PROT_WRITE) != 0)
        give_up("no room for device memory");
    addresses = both;
}

void *device_memory(size_t bytes)
{
    size_t page = (size_t)getpagesize(), start = used;
    if (!addresses)
        plug_in();
    if (bytes >= CAPACITY - used)
        give_up("no device memory left for %zu bytes", bytes);
    used += (bytes / page + 1) * page;
    return addresses + start;
}
