/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/catalogue/describe.h"

#include "tool/lib/json.h"
#include "tool/site/own_files.h"

#include <stdio.h>
#include <string.h>

enum {
    LABEL_WIDTH = 15,
    LINE_WIDTH = 80
};

const char *scope_of(const struct defect *fix)
{
    return fix->scope == HOTFIX_LOCAL ? "local" : "peers";
}

const char *default_of(const struct defect *fix)
{
    return fix->by_default == HOTFIX_DEFAULT_ON ? "on" : "observes";
}

const char *way_of(const struct defect *fix)
{
    static const char *const names[] = {[HOTFIX_BY_COMPONENT] = "component",
                                        [HOTFIX_BY_TABLE] = "libmpi's tables",
                                        [HOTFIX_BY_IMPORT] = "Open MPI's imports",
                                        [HOTFIX_BY_CALLER] = "the program's imports"};
    return names[fix->way];
}

/* Prints nothing if there is no text. */
static void print_field(const char *label, const char *text)
{
    struct list words = split(text ? text : "", " ");
    if (!words.count)
        return;
    int column = printf("  %-*s", LABEL_WIDTH - 2, label);
    for (size_t i = 0; i < words.count; i++) {
        if (i > 0 && column + 1 + (int)strlen(words.items[i]) > LINE_WIDTH)
            column = printf("\n%*s", LABEL_WIDTH, "") - 1;
        column += printf(" %s", words.items[i]);
    }
    putchar('\n');
}

static const char *remedy_of(const struct defect *fix)
{
    return fix->by_default == HOTFIX_DEFAULT_ON
               ? text_of("In %s, and on by default.", plugin_file(fix->plugin))
               : text_of("In %s. It only observes unless hotfix_enable names it.",
                         plugin_file(fix->plugin));
}

void describe_in_text(const struct defect *defect)
{
    struct list messages = messages_of(defect);
    printf("%s: %s\n", defect->id,
           is_repaired(defect) ? "fixed by ompi-hotfix"
           : is_fixed(defect)  ? "detected by ompi-hotfix, not fixed"
                               : "known, not fixed");
    print_field("Symptom", defect->symptom);
    print_field("Consequence", joined(consequences_of(defect), ", "));
    print_field("Releases", joined(split(defect->releases, ","), ", "));
    print_field("Calls", joined(calls_of(defect), ", "));
    print_field("Errors", joined(classes_of(defect), ", "));
    for (size_t i = 0; i < messages.count; i++)
        print_field(i ? "" : "Messages", text_of("\"%s\"", messages.items[i]));
    print_field("Affected", defect->affected);
    print_field("Workaround", defect->workaround);
    print_field(is_repaired(defect) ? "Fix" : "Detection",
                is_fixed(defect) ? remedy_of(defect) : NULL);
    print_field("Way in", is_fixed(defect) ? way_of(defect) : NULL);
    print_field("Not observed", defect->cannot_observe);
    print_field("Why no fix", is_fixed(defect) ? defect->cannot_repair : defect->obstacle);
    print_field("Upstream", defect->upstream);
    print_field("", report_address(defect));
    print_field("Reproducer", reproducer_source(defect));
    print_field("Try it", text_of("ompi-hotfix check %s", defect->id));
}

void describe_in_json(const struct defect *defect)
{
    json_open(NULL, '{');
    json_text("id", defect->id);
    json_truth("fixed", is_repaired(defect));
    json_text("symptom", defect->symptom);
    json_texts("consequences", consequences_of(defect));
    json_texts("releases", split(defect->releases, ","));
    if (is_fixed(defect)) {
        json_text("plugin", plugin_file(defect->plugin));
        json_text("scope", scope_of(defect));
        json_truth("on_by_default", defect->by_default == HOTFIX_DEFAULT_ON);
        json_text("cannot_observe", defect->cannot_observe);
        json_text("cannot_repair", defect->cannot_repair);
        json_text("way", way_of(defect));
    } else {
        json_text("obstacle", defect->obstacle);
    }
    json_texts("calls", calls_of(defect));
    json_texts("error_classes", classes_of(defect));
    json_texts("messages", messages_of(defect));
    json_text("affected", defect->affected);
    json_text("workaround", defect->workaround);
    json_text("upstream", defect->upstream);
    json_text("report", report_address(defect));
    json_text("reproducer", defect->id);
    json_text("reproducer_source", reproducer_source(defect));
    json_close('}');
}
