/* The protocol of a mailbox. In a real job, timing decides which of these paths is taken. */
#include "common/host/osc_ops.h"
#include "osc_ucxfix/own/mailbox.h"
#include "tests/support/unit.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

static struct mailbox theirs, ours;

/* The plugin's goes through Open MPI, for the sake of GPUs. */
int copy_bytes(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return OMPI_SUCCESS;
}

static bool post(struct errand *errand, enum errand_kind kind, void *memory, void *local,
                 size_t size)
{
    return errand_post(errand, &(struct remote){.address = (uintptr_t)memory}, kind, local, size);
}

static void run(enum errand_kind kind, void *memory, void *local, size_t size)
{
    struct errand errand = {.mailbox = &theirs};
    assert_true(post(&errand, kind, memory, local, size));
    assert_true(mailbox_serve(&theirs));
    assert_false(mailbox_serve(&theirs));
    assert_true(errand_await(&errand, &ours));
}

UNIT_TEST(a_served_errand_moves_exactly_its_bytes)
{
    char memory[] = "......", back[] = "------";
    run(ERRAND_PUT, memory + 1, "abc", 3);
    assert_string_equal(memory, ".abc..");
    run(ERRAND_GET, memory, back + 2, 2);
    assert_string_equal(back, "--.a--");
}

static uint32_t update_narrow(uint32_t *word, enum fabric_atomic action, uint32_t operand,
                              uint32_t value)
{
    struct update update = {.action = action, .width = sizeof *word};
    memcpy(&update.operand, &operand, sizeof operand);
    memcpy(&update.value, &value, sizeof value);
    run(ERRAND_UPDATE, word, &update, sizeof update);
    memcpy(&value, &update.value, sizeof value);
    return value;
}

UNIT_TEST(updates_keep_to_their_width)
{
    uint32_t words[3] = {7, UINT32_MAX, 7};
    assert_int_equal(update_narrow(&words[1], FABRIC_ADD, 3, 0), UINT32_MAX);
    assert_int_equal(update_narrow(&words[1], FABRIC_SWAP, 5, 0), 2);
    assert_int_equal(update_narrow(&words[1], FABRIC_COMPARE_AND_SWAP, 4, 8), 5);
    assert_int_equal(update_narrow(&words[1], FABRIC_COMPARE_AND_SWAP, 5, 9), 5);
    assert_memory_equal(words, ((uint32_t[]){7, 9, 7}), sizeof words);
}

UNIT_TEST(an_unanswered_errand_is_withdrawn_and_not_repeated_at_once)
{
    struct errand errand = {.mailbox = &theirs}, rival = errand;
    char memory = '.';
    assert_false(post(&errand, ERRAND_PUT, &memory, "x", MAILBOX_BYTES + 1));
    assert_true(post(&errand, ERRAND_PUT, &memory, "x", 1));
    assert_false(post(&rival, ERRAND_PUT, &memory, "y", 1));
    assert_false(errand_await(&errand, &ours));
    assert_false(mailbox_serve(&theirs));
    assert_int_equal(memory, '.');
    assert_false(post(&errand, ERRAND_PUT, &memory, "x", 1));
    assert_true(post(&errand, ERRAND_PUT, &memory, "x", 1));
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
    uint64_t counter = 0, done = 0;
    assert_int_equal(pthread_create(&owner, NULL, serve_now_and_then, NULL), 0);
    for (int i = 0; i < 50000; i++) {
        struct errand errand = {.mailbox = &theirs};
        struct update update = {.operand = 1, .action = FABRIC_ADD, .width = sizeof counter};
        assert_true(post(&errand, ERRAND_UPDATE, &counter, &update, sizeof update));
        done += errand_await(&errand, &ours);
    }
    __atomic_store_n(&stopping, true, __ATOMIC_RELAXED);
    pthread_join(owner, NULL);
    assert_int_equal(counter, done);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_served_errand_moves_exactly_its_bytes),
        cmocka_unit_test(updates_keep_to_their_width),
        cmocka_unit_test(an_unanswered_errand_is_withdrawn_and_not_repeated_at_once),
        cmocka_unit_test(an_errand_is_done_or_withdrawn_but_never_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
