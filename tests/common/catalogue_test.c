#include "common/catalogue.h"
#include "common/peer_record.h"
#include "common/release.h"
#include "common/switches.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <string.h>

static bool in(const char *release, const char *list)
{
    struct hotfix_release parsed;
    assert_true(hotfix_release_parse(release, &parsed));
    return hotfix_release_in(parsed, list);
}

UNIT_TEST(release_lists)
{
    assert_true(in("5.0.11", "4.1,5.0"));
    assert_true(in("5.0.7rc1", "4.1,5.0.0-5.0.7"));
    assert_true(in("5.0.9", "5.0.7-5.0"));
    assert_true(in("4.1.4", "4.1.4"));
    assert_false(in("5.0.10", "4.1,5.0.0-5.0.7"));
    assert_false(in("5.0.10", "5.0.1"));
    assert_false(in("5.0.6", "5.0.7-5.0"));
    assert_false(in("6.0.0", "4.1,5.0"));
    assert_false(in("4.1.4", ""));
    assert_false(hotfix_release_parse("5.0", &(struct hotfix_release){0}));
}

UNIT_TEST(every_entry_is_complete)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct hotfix_entry *entry = &hotfix_catalogue[fix];
        bool needed = false;
        for (int patch = 0; patch < 20; patch++)
            needed |= hotfix_release_in((struct hotfix_release){4, 1, patch}, entry->releases) ||
                      hotfix_release_in((struct hotfix_release){5, 0, patch}, entry->releases);
        assert_true(needed);
        assert_int_equal(hotfix_find(entry->id, strlen(entry->id)), fix);
        assert_in_range(strlen(entry->id), 4, 28);
        assert_in_range(strlen(entry->symptom), 10, 110);
    }
}

static hotfix_set switched_on(const char *enable, const char *disable)
{
    struct hotfix_switch on = hotfix_switch_parse(enable), off = hotfix_switch_parse(disable);
    return hotfix_switched_on(&on, &off);
}

static hotfix_set only(enum hotfix_id fix)
{
    hotfix_set set = {0};
    hotfix_add(&set, fix);
    return set;
}

#define assert_same(set, other) assert_true(hotfix_is_empty(hotfix_difference(set, other)))

UNIT_TEST(switch_precedence)
{
    const enum hotfix_id last = HOTFIX_COUNT - 1;
    const char *id = hotfix_catalogue[last].id;
    assert_true(hotfix_in(switched_on(NULL, NULL), FIX_inter_scatter_wait));
    assert_same(switched_on("all", ""), hotfix_every_fix());
    assert_same(switched_on("all", id), hotfix_without(hotfix_every_fix(), only(last)));
    assert_same(switched_on(id, "all"), only(last));
    assert_true(hotfix_is_empty(switched_on("all", "all")));
    assert_false(hotfix_in(switched_on(id, id), last));
}

UNIT_TEST(no_id_is_cut_off)
{
    char ids[HOTFIX_IDS_SIZE];
    struct hotfix_switch parsed = hotfix_switch_parse(hotfix_format_ids(hotfix_every_fix(), ids));
    assert_in_range(strlen(ids), 1, sizeof ids - 1);
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        assert_true(hotfix_in(parsed.named, fix));
}

UNIT_TEST(switch_syntax)
{
    struct hotfix_switch parsed = hotfix_switch_parse("\"inter_scatter, inter_scatter_wait,,x\"\r");
    assert_same(parsed.named, only(FIX_inter_scatter_wait));
    assert_string_equal(parsed.unknown, "inter_scatter, x");
    assert_false(parsed.all);
}

static struct hotfix_peer_record parse(const char *text)
{
    return hotfix_peer_record_parse(text, strlen(text));
}

UNIT_TEST(peer_records)
{
    struct hotfix_peer_record written = {
        "1.2.3", hotfix_fingerprint(), hotfix_every_fix(), UINT64_MAX, {9, 3}};
    char text[4 * HOTFIX_RECORD_SIZE];
    hotfix_peer_record_format(&written, text);
    struct hotfix_peer_record read = parse(text);
    assert_memory_equal(&read, &written, sizeof read);

    snprintf(text, sizeof text, "9.0.0 abc 5 1 9 3 %0400d", 0);
    read = parse(text);
    assert_string_equal(read.version, "9.0.0");
    assert_int_equal(read.fingerprint, 0xabc);
    assert_int_equal(read.vouches[HOTFIX_SAME_FIXES], 0);
    assert_string_equal(hotfix_peer_record_parse(NULL, 0).version, "");
}

/* Returns the depth of the tree under `head`. */
static int check_run(uint32_t head, uint32_t size) // NOLINT(misc-no-recursion)
{
    uint32_t rank = head + 1, end = head + hotfix_run_length(head, size);
    int branches = 0, depth = 0;
    for (; rank < end; rank += hotfix_run_length(rank, size), branches++) {
        int below = 1 + check_run(rank, size);
        depth = below > depth ? below : depth;
    }
    assert_int_equal(rank, end);
    assert_in_range(branches, 0, HOTFIX_BRANCHES);
    return depth;
}

UNIT_TEST(runs_cover_the_job)
{
    for (uint32_t size = 1; size < 600; size++) {
        assert_int_equal(hotfix_run_length(0, size), size);
        check_run(0, size);
    }
    assert_int_equal(check_run(0, 100000), 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(release_lists),      cmocka_unit_test(every_entry_is_complete),
        cmocka_unit_test(switch_precedence),  cmocka_unit_test(switch_syntax),
        cmocka_unit_test(no_id_is_cut_off),   cmocka_unit_test(peer_records),
        cmocka_unit_test(runs_cover_the_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
