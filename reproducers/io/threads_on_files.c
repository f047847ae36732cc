/* SPDX-License-Identifier: BSD-3-Clause */
/* Threads may access different files at the same time, with requests too. */
#include "reproducers/io/lib/files.h"

#include <pthread.h>

enum {
    THREADS = 3,
    ROUNDS = 100,
    REQUESTS = 64
};

/* Requests with no data are made and freed the fastest. */
static void *write_and_wait(void *handle)
{
    MPI_Request requests[REQUESTS];
    MPI_Status statuses[REQUESTS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < REQUESTS; i++)
            MUST(MPI_File_iwrite_at(handle, round, "a", i == 0, MPI_CHAR, &requests[i]));
        MUST(MPI_Waitall(REQUESTS, requests, statuses));
        EXPECT_EQUAL(count_of(statuses, MPI_CHAR), 1);
    }
    return NULL;
}

REPRODUCER_STARTED(threads_on_files, WITH_THREADS)
{
    struct shared_file files[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        files[i] = open_marked_file(0, 0);
    reach_defect();
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, write_and_wait, files[i].handle) != 0)
            give_up("cannot start a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) {
        MUST(MPI_File_sync(files[i].handle));
        MUST(MPI_File_close(&files[i].handle));
        EXPECT_EQUAL(bytes_other_than('a', files[i], 0, ROUNDS), 0);
    }
}
