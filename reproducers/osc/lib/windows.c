/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/osc/lib/windows.h"

#include <dlfcn.h>
#include <sys/mman.h>

int next_flavor(int previous)
{
    static const char *const names[] = {[MPI_WIN_FLAVOR_CREATE] = "create",
                                        [MPI_WIN_FLAVOR_ALLOCATE] = "allocate",
                                        [MPI_WIN_FLAVOR_DYNAMIC] = "dynamic",
                                        [MPI_WIN_FLAVOR_SHARED] = "shared"};
    for (int flavor = previous + 1; flavor < (int)(sizeof names / sizeof *names); flavor++)
        if (has_argument(names[flavor]))
            return flavor;
    if (previous == 0)
        give_up("name a flavor of window: create, allocate, dynamic or shared");
    return 0;
}

static void make_window(struct exposed *new, MPI_Comm comm, MPI_Aint size, MPI_Info info)
{
    if (new->flavor == MPI_WIN_FLAVOR_ALLOCATE) {
        MUST(MPI_Win_allocate(size, 1, info, comm, &new->memory, &new->win));
    } else if (new->flavor == MPI_WIN_FLAVOR_SHARED) {
        MUST(MPI_Win_allocate_shared(size, 1, info, comm, &new->memory, &new->win));
    } else if (new->flavor == MPI_WIN_FLAVOR_CREATE) {
        new->memory = fresh_pages(size / PAGE + 1);
        MUST(MPI_Win_create(new->memory, size, 1, info, comm, &new->win));
    } else {
        new->memory = fresh_pages(size / PAGE + 1);
        MUST(MPI_Win_create_dynamic(info, comm, &new->win));
        MUST(MPI_Win_attach(new->win, new->memory, size));
    }
}

struct exposed expose(MPI_Comm comm, int flavor, MPI_Aint size, MPI_Info info)
{
    int ranks;
    MPI_Comm_size(comm, &ranks);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    struct exposed new = {.flavor = flavor, .start = scratch((size_t)ranks, sizeof(MPI_Aint))};
    make_window(&new, comm, size, info);
    MPI_Win_set_errhandler(new.win, MPI_ERRORS_RETURN);
    memset(new.memory, 0, (size_t)size);
    MPI_Aint start = flavor == MPI_WIN_FLAVOR_DYNAMIC ? (MPI_Aint) new.memory : 0;
    MUST(MPI_Allgather(&start, 1, MPI_AINT, new.start, 1, MPI_AINT, comm));
    return new;
}

void withdraw(struct exposed *exposed)
{
    MUST(MPI_Win_free(&exposed->win));
}

MPI_Win dynamic_window(void)
{
    MPI_Win win;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MUST(MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    return win;
}

char *fresh_pages(MPI_Aint count)
{
    char *pages = mmap(NULL, (size_t)(count * PAGE), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        give_up("no memory for %ld pages", (long)count);
    return pages;
}

MPI_Aint address_on(int rank, const void *pointer)
{
    MPI_Aint address;
    MPI_Get_address(pointer, &address);
    MUST(MPI_Bcast(&address, 1, MPI_AINT, rank, MPI_COMM_WORLD));
    return address;
}

void settle(MPI_Win win)
{
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, world_rank, 0, win));
    MUST(MPI_Win_unlock(world_rank, win));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

void put_long(MPI_Win win, long value, int rank, MPI_Aint displacement)
{
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, win));
    MUST(MPI_Put(&value, 1, MPI_LONG, rank, displacement, 1, MPI_LONG, win));
    MUST(MPI_Win_unlock(rank, win));
}

void *injector_function(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        give_up("this needs pause-injector.so in LD_PRELOAD");
    return function;
}

MPI_Group group_of_one(int world_member)
{
    MPI_Group world, one;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &world_member, &one);
    MPI_Group_free(&world);
    return one;
}

MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

void expect_class(int status, int wanted, const char *call)
{
    int class;
    MPI_Error_class(status, &class);
    expect(class == wanted, "%.80s gave error class %d, not %d", call, class, wanted);
    made_progress();
}

unsigned draw(uint64_t *state, unsigned bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)(*state >> 33) % bound;
}

void leave_sign(const char *name)
{
    FILE *file = fopen(name, "w");
    if (!file || fclose(file) != 0)
        give_up("cannot write in the working directory");
}

void await_sign(const char *name)
{
    while (remove(name) != 0)
        usleep(1000);
}
