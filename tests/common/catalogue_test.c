/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/catalogue.h"
#include "common/peer_record.h"
#include "common/release.h"
#include "common/settings/values.h"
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
                      hotfix_release_in((struct hotfix_release){5, 0, patch}, entry->releases) ||
                      hotfix_release_in((struct hotfix_release){6, 0, patch}, entry->releases);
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
    assert_true(hotfix_in(switched_on("", ""), FIX_inter_scatter_wait));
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

static void assert_problem(const struct hotfix_setting *setting, const char *piece)
{
    if (piece ? !strstr(setting->problem, piece) : setting->problem[0] != '\0')
        fail_msg("wanted %s, got \"%s\"", piece ? piece : "no problem", setting->problem);
}

UNIT_TEST(lists_as_typed)
{
    static const struct {
        const char *text;
        bool all, named;
        const char *problem;
    } rows[] = {
        {"inter_scatter_wait  # slow for all users", false, true, NULL},
        {"inter_scatter_wait// all", false, true, NULL},
        {"inter_scatter_wait ; slow for all", false, true, "\"slow, for, all\""},
        {"inter_scatter_wait ; all users complained", false, true, "\"users, complained\""},
        {"all ; for now", true, false, "\"for, now\""},
        {"inter_scatter_wait;all", true, true, NULL},
        {"\u201cInter-Scatter-Wait\u201d\r", false, true, NULL},
        {"\"inter_scatter, inter_scatter_wait,,x\"\r", false, true, "\"inter_scatter, x\""},
        {"'ALL'", true, false, NULL},
        {"yes # for now", true, false, NULL},
        {"None", false, false, NULL},
        {"0", false, false, NULL},
        {"# all", false, false, NULL},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct hotfix_setting setting = hotfix_read_setting(PARAMETER_disable, rows[i].text);
        assert_problem(&setting, rows[i].problem);
        assert_int_equal(setting.fixes.all, rows[i].all);
        assert_same(setting.fixes.named,
                    rows[i].named ? only(FIX_inter_scatter_wait) : (hotfix_set){0});
    }
    char many[4000] = "";
    while (strlen(many) < sizeof many - 3)
        strcat(many, "x,"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    struct hotfix_setting setting = hotfix_read_setting(PARAMETER_enable, many);
    assert_problem(&setting, "...\", which names no fix");
    assert_problem(&setting, hotfix_catalogue[HOTFIX_COUNT - 1].id);
}

UNIT_TEST(values_as_typed)
{
    static const struct {
        enum hotfix_parameter parameter;
        const char *text;
        long long number; /* or whether it observes */
        const char *place, *problem;
    } rows[] = {
        {PARAMETER_report, "True\r", 1, "", NULL},
        {PARAMETER_report, "\"2\" # for 3 days", 2, "", NULL},
        {PARAMETER_report, "off ; quiet", 0, "", NULL},
        {PARAMETER_report, "maybe", 0, "", "\"maybe\" is not"},
        {PARAMETER_report, "-1", 0, "", "from 0 to 3"},
        {PARAMETER_verbose, "100", 2, "", NULL},
        {PARAMETER_coll_priority, "-1", -1, "", NULL},
        {PARAMETER_coll_priority, "99999999999", 95, "", "the default, 95"},
        {PARAMETER_pml_early_limit, "64 MiB", 64 << 20, "", NULL},
        {PARAMETER_pml_early_limit, "0x10k", 16 << 10, "", NULL},
        {PARAMETER_pml_early_limit, "1.5G", 256 << 20, "", "is not"},
        {PARAMETER_pml_early_limit, "1,000", 256 << 20, "", "is not"},
        {PARAMETER_pml_early_limit, "99999999999G", 256 << 20, "", "is not"},
        {PARAMETER_pml_link_timeout_ms, "3s", 3000, "", NULL},
        {PARAMETER_pml_connect_timeout, "500ms", 150, "", "is not"},
        {PARAMETER_pml_connect_timeout, "", 150, "", NULL},
        {PARAMETER_mode, " 'Observe' # not repair\r", true, "", NULL},
        {PARAMETER_mode, "obsreve", true, "", "taken for observe"},
        {PARAMETER_mode, "repiar", false, "", "taken for repair"},
        {PARAMETER_mode, NULL, false, "", NULL},
        {PARAMETER_log, "SysLog\r", 0, "syslog", NULL},
        {PARAMETER_log, "/a b/c#1  # shared\r", 0, "/a b/c#1", NULL},
        {PARAMETER_log, "\"/a #b\" # shared", 0, "/a #b", NULL},
        {PARAMETER_log, "//a//b", 0, "//a//b", NULL},
        {PARAMETER_log, "off", 0, "", NULL},
        {PARAMETER_log, "true", 0, "", "neither syslog nor"},
        {PARAMETER_log, "syslgo", 0, "", "neither syslog nor"},
        {PARAMETER_log, "$HOME/log", 0, "", "no shell"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct hotfix_setting setting = hotfix_read_setting(rows[i].parameter, rows[i].text);
        assert_problem(&setting, rows[i].problem);
        assert_int_equal(setting.number + setting.observes, rows[i].number);
        assert_string_equal(setting.place, rows[i].place);
    }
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
        cmocka_unit_test(switch_precedence),  cmocka_unit_test(lists_as_typed),
        cmocka_unit_test(no_id_is_cut_off),   cmocka_unit_test(peer_records),
        cmocka_unit_test(runs_cover_the_job), cmocka_unit_test(values_as_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
