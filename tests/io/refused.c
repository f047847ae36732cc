/* SPDX-License-Identifier: BSD-3-Clause */
/* The system refuses a write part of the way through, in each form of the call. A rank whose data
 * is not all in the file must get an error from that call, and the file must work again once there
 * is room.
 *
 *   job-io refused limit   the file may not grow past a size
 *   job-io refused full    the working directory, a small file system, is full */
#include "tests/io/forms.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

enum {
    BLOCK = 64, /* ints */
    MOST_ROOM = 16 << 20
};

enum {
    STRIDED_FILE = 1,
    STRIDED_MEMORY = 2,
    EXTERNAL = 4,
    FEW_FAIL = 8, /* only the last page is refused, and rank 0 writes nothing */
    VARIANTS = 16
};

static const char path[] = "refused", ballast[] = "ballast";
static int descriptor, ints; /* of each rank */
static long page;

static void limit_size(rlim_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0)
        give_up("cannot read the limit: %s", strerror(errno));
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    if (setrlimit(RLIMIT_FSIZE, &limit) != 0)
        give_up("cannot set the limit: %s", strerror(errno));
}

/* Returns how much it wrote. */
static long write_zeros(int file, long most)
{
    static const char zeros[4096];
    long done = 0;
    while (done < most && pwrite(file, zeros, sizeof zeros, done) == sizeof zeros)
        done += sizeof zeros;
    return done;
}

static void refuse_from(long offset)
{
    if (world_rank == 0 &&
        (ftruncate(descriptor, 0) != 0 || write_zeros(descriptor, offset) != offset))
        give_up("cannot write the start of the file");
    if (!has_argument("full")) {
        limit_size((rlim_t)offset);
    } else if (world_rank == 0) {
        int file = open(ballast, O_WRONLY | O_CREAT, 0600);
        if (write_zeros(file, MOST_ROOM) == MOST_ROOM || errno != ENOSPC)
            give_up("the working directory is not a small file system");
        close(file);
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

static void make_room(void)
{
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    limit_size(RLIM_INFINITY);
    if (world_rank == 0)
        unlink(ballast);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

static MPI_Datatype with_holes(int length)
{
    MPI_Datatype block = contiguous_ints(length), type;
    MUST(MPI_Type_create_resized(block, 0, (MPI_Aint)(2L * length * sizeof(int)), &type));
    MUST(MPI_Type_commit(&type));
    MUST(MPI_Type_free(&block));
    return type;
}

static MPI_File open_with_view(int variant)
{
    MPI_File file;
    MPI_Info hints;
    MPI_Datatype filetype = variant & STRIDED_FILE ? with_holes(BLOCK) : contiguous_ints(1);
    MUST(MPI_Info_create(&hints));
    MUST(MPI_Info_set(hints, "cb_buffer_size", variant & STRIDED_MEMORY ? "5000" : "1000000"));
    MUST(MPI_Info_set(hints, "cb_nodes", variant & EXTERNAL ? "1" : "2"));
    MUST(MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_RDWR, hints, &file));
    MUST(MPI_File_set_view(file, 0, MPI_INT, filetype, variant & EXTERNAL ? "external32" : "native",
                           hints));
    MUST(MPI_Info_free(&hints));
    MUST(MPI_Type_free(&filetype));
    return file;
}

static int value_at(long position)
{
    return (int)position + 1;
}

static long offset_of(long position, int variant)
{
    return (long)sizeof(int) *
           (variant & STRIDED_FILE ? position + position / BLOCK * BLOCK : position);
}

static bool file_has_data(const struct call *call, int variant)
{
    for (long at = call->offset; at < call->offset + call->count; at += BLOCK) {
        uint32_t found[BLOCK];
        if (pread(descriptor, found, sizeof found, offset_of(at, variant)) != sizeof found)
            return false;
        for (int i = 0; i < BLOCK; i++)
            if ((int)(variant & EXTERNAL ? ntohl(found[i]) : found[i]) != value_at(at + i))
                return false;
    }
    return true;
}

/* Returns the call's first error. On the shared pointer the ranks go in their order. */
static int write_all_parts(struct call *call)
{
    bool takes_turns = call->form->pointer == SHARED_POINTER && !call->form->is_collective;
    int code = MPI_SUCCESS;
    MUST(MPI_File_seek(call->file, call->offset, MPI_SEEK_SET));
    MUST(MPI_File_seek_shared(call->file, 0, MPI_SEEK_SET));
    for (int turn = 0; turn < world_size; turn++) {
        if (turn == world_rank || (turn == 0 && !takes_turns))
            code = begin_call(call);
        if (!takes_turns)
            break;
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    }
    if (code == MPI_SUCCESS)
        code = end_call(call);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    return code;
}

static void expect_error_class(int code, const char *call)
{
    expect(code >= MPI_SUCCESS && code <= MPI_ERR_LASTCODE,
           "%s returned %d, which is no error code", call, code);
}

static void try_form(const struct form *form, int variant, int *values)
{
    int idle = variant & FEW_FAIL && world_size > 1, step = variant & STRIDED_MEMORY ? 2 : 1;
    long end = offset_of((long)(world_size - idle) * ints, variant);
    struct call call = {form,
                        true,
                        open_with_view(variant),
                        world_rank < idle ? 0 : (MPI_Offset)(world_rank - idle) * ints,
                        values,
                        world_rank < idle ? 0 : ints,
                        step == 2 ? with_holes(1) : contiguous_ints(1),
                        .completion = (enum completion)(variant % BY_GET_STATUS)};
    name_call(&call);
    for (long i = 0; i < ints; i++)
        values[i * step] = value_at(call.offset + i);

    refuse_from(variant & FEW_FAIL ? end - page : page);
    int code = write_all_parts(&call), has_data = file_has_data(&call, variant), all_have_data;
    make_room();
    expect_error_class(code, call.name);
    expect(has_data || code != MPI_SUCCESS, "%s, variant %d, lost data and returned success",
           call.name, variant);
    MUST(MPI_Allreduce(&has_data, &all_have_data, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD));
    if (all_have_data)
        give_up("the system refused nothing of %s, variant %d", call.name, variant);

    must_succeed(write_all_parts(&call), call.name);
    expect(file_has_data(&call, variant), "%s, variant %d, lost data after an error", call.name,
           variant);
    MUST(MPI_File_close(&call.file));
    MUST(MPI_Type_free(&call.type));
}

static void try_growing(int (*grow)(MPI_File, MPI_Offset), const char *name)
{
    MPI_File file = open_with_view(0);
    refuse_from(page);
    int code = grow(file, 4 * page);
    make_room();
    expect_error_class(code, name);
    expect(code != MPI_SUCCESS, "%s returned success", name);
    MUST(MPI_File_close(&file));
}

REPRODUCER(refused)
{
    page = sysconf(_SC_PAGESIZE);
    ints = (int)(3 * page / (long)sizeof(int));
    int *values = scratch(2 * (size_t)ints, sizeof(int));
    (void)signal(SIGXFSZ, SIG_IGN);
    descriptor = open(path, O_RDWR | O_CREAT, 0600);
    if (descriptor < 0)
        give_up("cannot make a file: %s", strerror(errno));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    /* Half of the variants give each form every combination of three of their four traits. */
    for (int variant = 0; variant < VARIANTS; variant++)
        for (int form = __builtin_parity((unsigned)variant); form < FORMS; form += 2)
            try_form(&forms[form], variant, values);
    try_growing(MPI_File_preallocate, "MPI_File_preallocate");
    if (!has_argument("full"))
        try_growing(MPI_File_set_size, "MPI_File_set_size");
    close(descriptor);
    if (world_rank == 0)
        unlink(path);
}
