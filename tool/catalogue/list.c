/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix list: the catalogue, for people, for programs, and as docs/fixes.md. */
#include "tool/catalogue/describe.h"
#include "tool/commands.h"
#include "tool/lib/json.h"
#include "tool/site/own_files.h"

#include <stdlib.h>
#include <string.h>

static const struct command_option markdown_option = {"markdown", NULL, "print a page of Markdown"};

static const char page_start[] =
    "# The fixes\n"
    "\n"
    "`ompi-hotfix list --markdown` makes this page from the catalogue in `common/catalogue/`.\n"
    "[Troubleshooting](troubleshooting.md) finds an entry by its symptom, and has its workaround.\n"
    "\n"
    "| Column | Meaning |\n"
    "|---|---|\n"
    "| Fix | The id for `hotfix_disable`, `hotfix_enable` and `ompi-hotfix check`. |\n"
    "| Releases | Those that have the defect. On others the fix is off. |\n"
    "| Scope | A *local* fix works beside processes that lack it. One marked *peers* stands down "
    "unless every process has it. |\n"
    "| Default | A fix that *observes* repairs only with `hotfix_enable`. One that *detects only* "
    "never "
    "repairs; its entry says why. |\n"
    "| Way in | [How it reaches the faulty code](library.md#the-ways-in). "
    "`hotfix_redirect_imports=0` turns off those that use imports. |\n"
    "| Report | The report in open-mpi/ompi, if there is one. |\n"
    "| Consequence | What the defect can do to a job, the worst first. |\n";

static void print_cell(const char *text)
{
    putchar(' ');
    for (const char *next = text; *next; next++)
        printf("%s%c", strchr("|*<[`\\", *next) ? "\\" : "", *next);
    fputs(" |", stdout);
}

static void print_row(const struct defect *defect)
{
    printf("| `%s` |", defect->id);
    print_cell(defect->symptom);
    print_cell(joined(split(defect->releases, ","), ", "));
    if (is_fixed(defect))
        printf(" %s | %s | %s |", scope_of(defect),
               defect->cannot_repair ? "detects only" : default_of(defect), way_of(defect));
    printf(" %s |",
           defect->report ? text_of("[%d](%s)", defect->report, report_address(defect)) : "");
    print_cell(joined(consequences_of(defect), ", "));
    putchar('\n');
}

static void print_fixes_that_cannot_observe(void)
{
    const char *heading = "\n## Fixes that cannot observe\n\n"
                          "These cannot detect their defect without acting, so with "
                          "`hotfix_mode=observe` they do nothing.\n\n| Fix | Why |\n|---|---|\n";
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        if (!fixed_defects[fix].cannot_observe)
            continue;
        printf("%s| %s |", heading, fixed_defects[fix].id);
        print_cell(fixed_defects[fix].cannot_observe);
        putchar('\n');
        heading = "";
    }
}

static void print_markdown(void)
{
    fputs(page_start, stdout);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        hotfix_set fixes = hotfix_fixes_of(plugin);
        if (!hotfix_is_empty(fixes))
            printf(
                "\n## %s\n\n"
                "| Fix | Symptom | Releases | Scope | Default | Way in | Report | Consequence |\n"
                "|---|---|---|---|---|---|---|---|\n",
                plugin_file(plugin));
        for (int fix = 0; fix < HOTFIX_COUNT; fix++)
            if (hotfix_in(fixes, fix))
                print_row(&fixed_defects[fix]);
    }
    print_fixes_that_cannot_observe();
    fputs("\n## Known and not fixed\n\n"
          "The plugins neither repair nor detect these.\n\n"
          "| Defect | Symptom | Releases | Report | Consequence |\n|---|---|---|---|---|\n",
          stdout);
    for (size_t i = 0; i < known_defect_count; i++)
        print_row(&known_defects[i]);
}

static void print_json(void)
{
    json_open(NULL, '{');
    json_text("version", HOTFIX_VERSION);
    json_open("fixes", '[');
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        describe_in_json(&fixed_defects[fix]);
    json_close(']');
    json_open("known", '[');
    for (size_t i = 0; i < known_defect_count; i++)
        describe_in_json(&known_defects[i]);
    json_close(']');
    json_close('}');
}

static void print_entry(const struct defect *defect)
{
    /* Scripts take each line that starts with an id for a fix, so the other defects are indented.
     */
    if (is_fixed(defect))
        printf("%s (%s; %s; %s by default", defect->id, defect->releases, scope_of(defect),
               default_of(defect));
    else
        printf("  %s (%s; not fixed", defect->id, defect->releases);
    printf("%s)\n    %s\n    Consequence: %s\n",
           defect->report ? text_of("; ompi#%d", defect->report) : "", defect->symptom,
           joined(consequences_of(defect), ", "));
    if (is_fixed(defect))
        printf("    Way in: %s\n", way_of(defect));
    if (defect->cannot_repair)
        printf("    Detects only: %s\n", defect->cannot_repair);
    if (defect->cannot_observe)
        printf("    Cannot observe: %s\n", defect->cannot_observe);
}

static void print_text(void)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        print_entry(&fixed_defects[fix]);
    puts("\nKnown and not fixed. For a workaround: ompi-hotfix explain ID");
    for (size_t i = 0; i < known_defect_count; i++)
        print_entry(&known_defects[i]);
}

static int command_list(const struct options *options)
{
    if (has_option(options, &json_option) && has_option(options, &markdown_option))
        fail(EXIT_USAGE, "list takes --json or --markdown, not both");
    if (has_option(options, &json_option))
        print_json();
    else if (has_option(options, &markdown_option))
        print_markdown();
    else
        print_text();
    return EXIT_SUCCESS;
}

const struct command list_command = {
    .name = "list",
    .run = command_list,
    .options = {{&json_option, &markdown_option}},
    .summary = "print the fixes, and the defects that are known and not fixed",
    .details = "The fixes' ids are those that hotfix_disable and hotfix_enable take.",
};
