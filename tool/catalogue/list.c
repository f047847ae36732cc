/* ompi-hotfix list: the catalogue, for people, for programs, and as docs/fixes.md. */
#include "tool/catalogue/defects.h"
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
    "\n"
    "| Column | Meaning |\n"
    "|---|---|\n"
    "| Fix | The id for `hotfix_disable`, `hotfix_enable` and `ompi-hotfix check`. |\n"
    "| Releases | Those that have the defect. On others the fix is off. |\n"
    "| Scope | A *local* fix works beside processes that lack it. One marked *peers* stands down "
    "unless every process has it. |\n"
    "| Default | A fix that is *off* needs `hotfix_enable`. |\n"
    "| Report | The report in open-mpi/ompi, if there is one. |\n";

static const char *scope_of(const struct defect *entry)
{
    return entry->scope == HOTFIX_LOCAL ? "local" : "peers";
}

static const char *default_of(const struct defect *entry)
{
    return entry->by_default == HOTFIX_DEFAULT_ON ? "on" : "off";
}

static char *report_address(const struct defect *entry)
{
    return entry->report ? text_of("https://github.com/open-mpi/ompi/issues/%d", entry->report)
                         : NULL;
}

static void print_row(const struct defect *entry)
{
    printf("| `%s` | ", entry->id);
    for (const char *next = entry->symptom; *next; next++)
        printf("%s%c", strchr("|*<[`\\", *next) ? "\\" : "", *next);
    printf(" | %s | %s | %s | %s |\n", joined(split(entry->releases, ","), ", "), scope_of(entry),
           default_of(entry),
           entry->report ? text_of("[%d](%s)", entry->report, report_address(entry)) : "");
}

static void print_markdown(void)
{
    fputs(page_start, stdout);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        hotfix_set fixes = hotfix_fixes_of(plugin);
        if (!hotfix_is_empty(fixes))
            printf("\n## %s\n\n| Fix | Symptom | Releases | Scope | Default | Report |\n"
                   "|---|---|---|---|---|---|\n",
                   plugin_file(plugin));
        for (int fix = 0; fix < HOTFIX_COUNT; fix++)
            if (hotfix_in(fixes, fix))
                print_row(&fixed_defects[fix]);
    }
}

static void print_json(void)
{
    json_open(NULL, '{');
    json_text("version", HOTFIX_VERSION);
    json_open("fixes", '[');
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct defect *entry = &fixed_defects[fix];
        json_open(NULL, '{');
        json_text("id", entry->id);
        json_text("plugin", plugin_file(entry->plugin));
        json_text("symptom", entry->symptom);
        json_texts("releases", split(entry->releases, ","));
        json_text("scope", scope_of(entry));
        json_truth("on_by_default", entry->by_default == HOTFIX_DEFAULT_ON);
        json_text("report", report_address(entry));
        json_text("reproducer", entry->reproducer);
        json_close('}');
    }
    json_close(']');
    json_close('}');
}

static void print_text(void)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct defect *entry = &fixed_defects[fix];
        printf("%s (%s; %s; %s by default%s)\n    %s\n", entry->id, entry->releases,
               scope_of(entry), default_of(entry),
               entry->report ? text_of("; ompi#%d", entry->report) : "", entry->symptom);
    }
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
    .summary = "print the catalogue of fixes",
    .details = "The ids are those that hotfix_disable and hotfix_enable take.",
};
