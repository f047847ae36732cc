/* SPDX-License-Identifier: BSD-3-Clause */
/* A draw opens a file and takes some random steps. The model says what must come of each. */
#ifndef TESTS_IO_DRAWS_DRAW_H
#define TESTS_IO_DRAWS_DRAW_H

#include "tests/io/draws/chance.h"
#include "tests/io/draws/layout.h"

enum {
    MOST_RANKS = 8,
    MOST_STEPS = 12
};

/* The model holds a window of the file. Before it, the file is one hole. */
struct contents {
    int descriptor;
    long base, window;
    long size, checked_size;
    unsigned char *bytes, *found;
    unsigned *written_in, step; /* for each byte, the last step that wrote it */
};

struct draw {
    char path[40];
    struct contents contents;
    long span; /* how much of the window this draw aims at */
    MPI_Comm comm;
    int ranks, self;
    bool is_spelled;

    MPI_File file;
    int mode;
    bool is_atomic, is_external, has_one_view;
    const struct kind *etype;
    struct map views[MOST_RANKS];
    long positions[MOST_RANKS], shared_position; /* in etypes */
};

static inline bool can_read(const struct draw *draw)
{
    return !(draw->mode & MPI_MODE_WRONLY) && ALLOWED(reads);
}

static inline bool can_write(const struct draw *draw)
{
    return !(draw->mode & MPI_MODE_RDONLY);
}

static inline bool is_sequential(const struct draw *draw)
{
    return draw->mode & MPI_MODE_SEQUENTIAL;
}

static inline bool can_seek_shared(const struct draw *draw)
{
    return draw->has_one_view && !is_sequential(draw) && ALLOWED(shared) && ALLOWED(shared_seeks);
}

/* main.c. A failure ends the process, whose last words name the draw. */
__attribute__((format(printf, 1, 2))) _Noreturn void wrong(const char *format, ...);
void require_equal(long long got, long long wanted, const char *what);
void require_success(int code, const char *call);
#define CALL(call) require_success(call, #call)

/* Prints a line of the draw's story, if it is spelled out. */
#define SPELL(draw, format, ...) \
    ((draw)->is_spelled && (draw)->self == 0 ? printf("CASE " format "\n", __VA_ARGS__) : 0)

/* contents.c */
void open_contents(struct draw *draw, long window);
void reset_contents(struct draw *draw);
void resize_contents(struct contents *contents, long size);

/* How many of `count` bytes of a view's data, from byte `first` on, a call may name. */
long room_at(const struct contents *contents, const struct map *view, long first, long count,
             bool writes);

void model_write(struct contents *contents, const struct map *view, long first, long count,
                 const unsigned char *data);

/* Returns how many bytes lie before the end of the file. */
long model_read(const struct contents *contents, const struct map *view, long first, long count,
                unsigned char *data);

/* Whether the real file has this data. */
bool file_has(const struct contents *contents, const struct map *view, long first, long count,
              const unsigned char *data);

/* Compares the real file with the model. No rank may be changing it. */
void check_contents(struct contents *contents);

/* views.c */
void set_default_views(struct draw *draw);
void set_views(struct draw *draw);
MPI_Info random_hints(const struct draw *draw);
long byte_offset_of(const struct draw *draw, int rank, long position);

/* The first etype of a rank's view that starts at this byte of the file or later. */
long position_at(const struct draw *draw, int rank, long offset);

long random_offset(const struct draw *draw);
bool is_in_window(const struct draw *draw, int rank, long position);

/* These choose among the three origins. The end is one only while no writes are under way. */
void seek(struct draw *draw, int rank, long position, bool is_calm);
void seek_shared(struct draw *draw, long position);

void check_positions(const struct draw *draw);

/* transfers.c */
void transfer(struct draw *draw);
void race_on_shared_pointer(struct draw *draw);
void race_in_atomic_mode(struct draw *draw);

/* steps.c */
void open_file(struct draw *draw);
void take_step(struct draw *draw);
void close_file(struct draw *draw);

/* Waits until the ranks' writes are in the file. */
void settle(const struct draw *draw);

#endif
