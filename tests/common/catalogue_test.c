#include "common/catalogue.h"
#include "common/peer_record.h"
#include "common/release.h"
#include "common/switches.h"
#include "tests/support/unit.h"

#include <stdlib.h>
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

UNIT_TEST(switch_precedence)
{
    const char *id = "inter_scatter_wait";
    hotfix_set fix = hotfix_only(FIX_inter_scatter_wait);
    assert_true(switched_on(NULL, NULL) & fix);
    assert_int_equal(switched_on("all", ""), HOTFIX_EVERY_FIX);
    assert_int_equal(switched_on("all", id), HOTFIX_EVERY_FIX & ~fix);
    assert_int_equal(switched_on(id, "all"), fix);
    assert_int_equal(switched_on("all", "all"), 0);
    assert_false(switched_on(id, id) & fix);
}

UNIT_TEST(switch_syntax)
{
    struct hotfix_switch parsed = hotfix_switch_parse("\"inter_scatter, inter_scatter_wait,,x\"\r");
    assert_int_equal(parsed.named, hotfix_only(FIX_inter_scatter_wait));
    assert_string_equal(parsed.unknown, "inter_scatter, x");
    assert_false(parsed.all);
}

UNIT_TEST(peer_records)
{
    struct hotfix_peer_record read, written = {"1.2.3", hotfix_fingerprint(), 5, true, 9, "3,4"};
    char *text = hotfix_peer_record_format(&written);
    assert_true(hotfix_peer_record_parse(text, &read));
    assert_string_equal(read.version, "1.2.3");
    assert_int_equal(read.shared_fixes, 5);
    assert_true(read.reports);
    assert_int_equal(read.next_program, 9);
    assert_string_equal(read.node_ranks, "3,4");
    free(text);

    assert_true(hotfix_peer_record_parse((char[]){"9.0.0 abc a later format"}, &read));
    assert_int_equal(read.fingerprint, 0xabc);
    assert_int_equal(read.shared_fixes, 0);
    assert_false(hotfix_peer_record_parse((char[]){""}, &read));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(release_lists),     cmocka_unit_test(every_entry_is_complete),
        cmocka_unit_test(switch_precedence), cmocka_unit_test(switch_syntax),
        cmocka_unit_test(peer_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
