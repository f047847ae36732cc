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

static bool post(struct errand *errand, bool is_put, void *memory, void *local, size_t size)
{
    return errand_post(errand, &(struct remote){.address = (uintptr_t)memory}, is_put, local, size);
}

static void run(bool is_put, void *memory, void *local, size_t size)
{
    struct errand errand = {.mailbox = &theirs};
    assert_true(post(&errand, is_put, memory, local, size));
    assert_true(mailbox_serve(&theirs));
    assert_false(mailbox_serve(&theirs));
    assert_true(errand_await(&errand, &ours));
}

UNIT_TEST(a_served_errand_moves_exactly_its_bytes)
{
    char memory[] = "......", back[] = "------";
    run(PUT, memory + 1, "abc", 3);
    assert_string_equal(memory, ".abc..");
    run(GET, memory, back + 2, 2);
    assert_string_equal(back, "--.a--");
}

UNIT_TEST(an_unanswered_errand_is_withdrawn_and_not_repeated_at_once)
{
    struct errand errand = {.mailbox = &theirs}, rival = errand;
    char memory = '.';
    assert_false(post(&errand, PUT, &memory, "x", MAILBOX_BYTES + 1));
    assert_true(post(&errand, PUT, &memory, "x", 1));
    assert_false(post(&rival, PUT, &memory, "y", 1));
    assert_false(errand_await(&errand, &ours));
    assert_false(mailbox_serve(&theirs));
    assert_int_equal(memory, '.');
    assert_false(post(&errand, PUT, &memory, "x", 1));
    assert_true(post(&errand, PUT, &memory, "x", 1));
    assert_false(errand_await(&errand, &ours));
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

UNIT_TEST(an_errand_is_done_or_withdrawn_but_never_both)
{
    pthread_t owner;
    static bool arrived[50000], done[sizeof arrived];
    assert_int_equal(pthread_create(&owner, NULL, serve_now_and_then, NULL), 0);
    for (size_t i = 0; i < sizeof arrived; i++) {
        struct errand errand = {.mailbox = &theirs};
        assert_true(post(&errand, PUT, &arrived[i], &(bool){true}, sizeof *arrived));
        done[i] = errand_await(&errand, &ours);
    }
    __atomic_store_n(&stopping, true, __ATOMIC_RELAXED);
    pthread_join(owner, NULL);
    assert_memory_equal(arrived, done, sizeof done);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_served_errand_moves_exactly_its_bytes),
        cmocka_unit_test(an_unanswered_errand_is_withdrawn_and_not_repeated_at_once),
        cmocka_unit_test(an_errand_is_done_or_withdrawn_but_never_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
