/* SPDX-License-Identifier: BSD-3-Clause */
/* The steps of a draw. After each, every rank compares the file and its positions with the model.
 */
#include "tests/io/draws/draw.h"

/* MPI also asks for MPI_File_sync, but on a local file system only sharedfp/individual needs it.
 * That component is the one without shared_seeks. */
void settle(const struct draw *draw)
{
    if (!ALLOWED(shared_seeks) && can_write(draw))
        CALL(MPI_File_sync(draw->file));
    CALL(MPI_Barrier(draw->comm));
}

static void check_all(struct draw *draw)
{
    MPI_Offset size;
    settle(draw);
    check_contents(&draw->contents);
    check_positions(draw);
    CALL(MPI_File_get_size(draw->file, &size));
    require_equal(size, draw->contents.size, "the result of MPI_File_get_size");
    CALL(MPI_Barrier(draw->comm));
    draw->contents.step++;
}

static int random_mode(void)
{
    static const int accesses[] = {
        MPI_MODE_RDWR,   MPI_MODE_RDWR | MPI_MODE_CREATE,   MPI_MODE_RDWR | MPI_MODE_UNIQUE_OPEN,
        MPI_MODE_WRONLY, MPI_MODE_WRONLY | MPI_MODE_CREATE, MPI_MODE_RDONLY};
    int mode = accesses[below(sizeof accesses / sizeof *accesses)];
    if (mode == MPI_MODE_RDONLY && !ALLOWED(reads))
        mode = MPI_MODE_WRONLY;
    if (SOMETIMES(append, 5))
        mode |= MPI_MODE_APPEND;
    if (SOMETIMES(sequential, 6) && !(mode & MPI_MODE_RDWR) && ALLOWED(shared))
        mode |= MPI_MODE_SEQUENTIAL;
    return mode;
}

static void change_atomicity(struct draw *draw)
{
    int found;
    draw->is_atomic = !draw->is_atomic && ALLOWED(atomic);
    SPELL(draw, "MPI_File_set_atomicity %d", draw->is_atomic);
    CALL(MPI_File_set_atomicity(draw->file, draw->is_atomic));
    CALL(MPI_File_get_atomicity(draw->file, &found));
    require_equal(found, draw->is_atomic, "the atomicity");
}

void open_file(struct draw *draw)
{
    MPI_Info hints = random_hints(draw);
    draw->mode = random_mode();
    draw->is_atomic = false;
    SPELL(draw, "MPI_File_open%s%s%s%s", draw->mode & MPI_MODE_RDONLY ? " read-only" : "",
          draw->mode & MPI_MODE_WRONLY ? " write-only" : "",
          draw->mode & MPI_MODE_APPEND ? " append" : "", is_sequential(draw) ? " sequential" : "");
    CALL(MPI_Barrier(draw->comm));
    CALL(MPI_File_open(draw->comm, draw->path, draw->mode, hints, &draw->file));
    MPI_Info_free(&hints);
    set_default_views(draw);
    if (draw->mode & MPI_MODE_APPEND)
        for (int rank = 0; rank < draw->ranks; rank++)
            draw->positions[rank] = draw->shared_position = draw->contents.size;
    if (!one_in(5))
        set_views(draw);
    if (SOMETIMES(atomic, 6))
        change_atomicity(draw);
    check_all(draw);
}

void close_file(struct draw *draw)
{
    CALL(MPI_File_close(&draw->file));
    CALL(MPI_Barrier(draw->comm));
    check_contents(&draw->contents);
}

static void reopen(struct draw *draw)
{
    close_file(draw);
    open_file(draw);
}

static void change_views(struct draw *draw)
{
    if (ALLOWED(shared_seeks))
        set_views(draw);
}

static void move_pointers(struct draw *draw)
{
    bool to_the_end = one_in(2);
    if (can_seek_shared(draw))
        seek_shared(draw,
                    position_at(draw, 0, to_the_end ? draw->contents.size : random_offset(draw)));
    for (int rank = 0; rank < draw->ranks && !is_sequential(draw); rank++)
        seek(draw, rank,
             position_at(draw, rank, to_the_end ? draw->contents.size : random_offset(draw)), true);
}

static void set_size(struct draw *draw)
{
    long size = draw->contents.base + below(2 * draw->span);
    if (!can_write(draw) || is_sequential(draw) || !ALLOWED(set_size))
        return;
    SPELL(draw, "MPI_File_set_size %ld", size);
    CALL(MPI_File_set_size(draw->file, size));
    resize_contents(&draw->contents, size);
}

/* It would fill the hole before a distant window. */
static void preallocate(struct draw *draw)
{
    long size = one_in(4) ? draw->contents.size : below(2 * draw->span);
    if (!can_write(draw) || is_sequential(draw) || draw->contents.base || !ALLOWED(preallocate))
        return;
    SPELL(draw, "MPI_File_preallocate %ld", size);
    CALL(MPI_File_preallocate(draw->file, size));
    if (size > draw->contents.size)
        resize_contents(&draw->contents, size);
}

static void sync_file(struct draw *draw)
{
    if (!ALLOWED(sync) || !(can_write(draw) || ALLOWED(sync_read_only)))
        return;
    SPELL(draw, "%s", "MPI_File_sync");
    CALL(MPI_File_sync(draw->file));
}

void take_step(struct draw *draw)
{
    static void (*const others[])(struct draw *) = {
        change_views, change_views,     move_pointers, move_pointers,          set_size,
        preallocate,  change_atomicity, sync_file,     race_on_shared_pointer, reopen};
    if (draw->is_atomic && one_in(4))
        race_in_atomic_mode(draw);
    else if (below(3))
        transfer(draw);
    else
        others[below(sizeof others / sizeof *others)](draw);
    check_all(draw);
}
