/* SPDX-License-Identifier: BSD-3-Clause */
/* The random choices. Every rank makes the same ones, for all ranks. Each thread has its own. */
#ifndef TESTS_IO_DRAWS_CHANCE_H
#define TESTS_IO_DRAWS_CHANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a draw may use or demand. The argument without=NAME,... leaves some out. */
#define FEATURES(X)                                                                            \
    X(reads)                                                                                   \
    X(individual) /* the individual pointer, and explicit offsets */                           \
    X(shared)                                                                                  \
    X(shared_seeks) /* the shared pointer is also moved, asked for and taken in turns */       \
    X(independent)                                                                             \
    X(collective)                                                                              \
    X(nonblocking)                                                                             \
    X(split)                                                                                   \
    X(several)    /* requests pending at once, and types freed meanwhile */                    \
    X(get_status) /* MPI_Request_get_status */                                                 \
    X(nonblocking_collective)                                                                  \
    X(shifted_views) /* filetypes whose lower bound is not 0 */                                \
    X(file_holes)    /* views with holes */                                                    \
    X(empty_views)   /* filetypes and blocks without data */                                   \
    X(odd_etypes)    /* derived, or with holes */                                              \
    X(memory_types)                                                                            \
    X(shifted_types) /* memory types that start away from the address, or at MPI_BOTTOM */     \
    X(empty_types)   /* a count of a memory type without data */                               \
    X(external32)                                                                              \
    X(narrowing)       /* MPI_LONG, which is shorter in external32 */                          \
    X(far)             /* offsets of megabytes and gigabytes */                                \
    X(far_positions)   /* without a displacement that covers the distance */                   \
    X(short_reads)     /* across the end of the file */                                        \
    X(short_counts)    /* their status has the count that was read */                          \
    X(short_untouched) /* they leave the rest of the buffer alone */                           \
    X(short_positions) /* they move the pointer by the count that was asked for */             \
    X(zeros)           /* what a growing file skips reads as zeros; MPI leaves it undefined */ \
    X(seek_end)                                                                                \
    X(early_end) /* that seek, in a file that ends before the view starts */                   \
    X(set_size)                                                                                \
    X(preallocate)                                                                             \
    X(atomic)                                                                                  \
    X(append)                                                                                  \
    X(sequential)                                                                              \
    X(sync)                                                                                    \
    X(sync_read_only)                                                                          \
    X(bystander) /* another file has a request pending */                                      \
    X(hints)                                                                                   \
    X(topologies)

enum feature {
#define X(name) FEATURE_##name,
    FEATURES(X)
#undef X
    FEATURE_COUNT
};

/* `names` is separated by commas. */
void leave_out(const char *names);
bool is_allowed(enum feature feature);
#define ALLOWED(name) is_allowed(FEATURE_##name)

/* Each step of a draw has its own sequence, so that leaving one out changes the others little. */
void seed_choices(unsigned seed, unsigned number, unsigned step);

/* From 0 up to, but not including, `limit`. */
long below(long limit);

/* From 1 to `most`, with each order of magnitude about as likely. */
long any_size(long most);

bool one_in(long cases);
#define SOMETIMES(name, cases) (one_in(cases) && ALLOWED(name))

/* The same `key` gives the same bytes. */
void fill_with_noise(void *bytes, size_t count, uint64_t key);

#endif
