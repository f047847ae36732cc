/* SPDX-License-Identifier: BSD-3-Clause */
/* The protocol of a mailbox. In a real job, timing decides which of these paths is taken. */
#include "common/host/osc_ops.h"
#include "osc_ucxfix/lib/own_window/mailbox.h"
#include "tests/support/unit.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#define PUT true
#define GET false

static struct mailbox theirs, ours;

/* The plugin's goes through Open MPI, for the sake of GPUs. */
int copy_bytes(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return OMPI_SUCCESS;
}

static bool transfer(struct backoff *backoff, bool is_put, void *memory, void *local, size_t size)
{
    return mailbox_transfer(&theirs, &ours, backoff, is_put, (uintptr_t)memory, local, size);
}

/* An origin serves its own mailbox while it waits, so with that as the target's it is answered. */
static bool transfer_served(struct backoff *backoff, bool is_put, void *memory, void *local,
                            size_t size)
{
    return mailbox_transfer(&ours, &ours, backoff, is_put, (uintptr_t)memory, local, size);
}

UNIT_TEST(a_served_request_moves_exactly_its_bytes)
{
    struct backoff backoff = {0};
    char memory[] = "......", back[] = "------";
    assert_true(transfer_served(&backoff, PUT, memory + 1, "abc", 3));
    assert_string_equal(memory, ".abc..");
    assert_true(transfer_served(&backoff, GET, memory, back + 2, 2));
    assert_string_equal(back, "--.a--");
    assert_false(mailbox_serve(&ours));
    assert_false(transfer_served(&backoff, PUT, memory, back, MAILBOX_BYTES + 1));
}

UNIT_TEST(an_unanswered_request_is_withdrawn_and_not_repeated_at_once)
{
    struct backoff backoff = {0};
    char memory = '.';
    assert_false(transfer(&backoff, PUT, &memory, "x", 1));
    assert_false(mailbox_serve(&theirs));
    assert_false(transfer_served(&backoff, PUT, &memory, "x", 1));
    assert_int_equal(memory, '.');
    assert_true(transfer_served(&backoff, PUT, &memory, "x", 1));
}

static bool stopping;

static void *serve_now_and_then(void *unused)
{
    while (!__atomic_load_n(&stopping, __ATOMIC_RELAXED)) {
        mailbox_serve(&theirs);
        for (int i = 0; i < 8; i++)
            sched_yield();
    }
    return unused;
}

UNIT_TEST(a_request_is_done_or_withdrawn_but_never_both)
{
    pthread_t owner;
    static bool arrived[10000], done[sizeof arrived];
    assert_int_equal(pthread_create(&owner, NULL, serve_now_and_then, NULL), 0);
    for (size_t i = 0; i < sizeof arrived; i++)
        done[i] = transfer(&(struct backoff){0}, PUT, &arrived[i], &(bool){true}, sizeof *arrived);
    __atomic_store_n(&stopping, true, __ATOMIC_RELAXED);
    pthread_join(owner, NULL);
    assert_memory_equal(arrived, done, sizeof done);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_served_request_moves_exactly_its_bytes),
        cmocka_unit_test(an_unanswered_request_is_withdrawn_and_not_repeated_at_once),
        cmocka_unit_test(a_request_is_done_or_withdrawn_but_never_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
