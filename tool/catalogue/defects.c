/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/catalogue/defects.h"

const struct defect fixed_defects[HOTFIX_COUNT] = {
#define HELP(...) __VA_ARGS__
#define HOTFIX(name, ...) {.id = #name, __VA_ARGS__},
#include HOTFIX_CATALOGUE
#undef HOTFIX
#undef HELP
};

const struct defect known_defects[] = {
#define KNOWN(name, ...) {.id = #name, __VA_ARGS__},
#include "common/catalogue/known.def"
#undef KNOWN
};

const size_t known_defect_count = COUNT_OF(known_defects);

const struct defect *next_defect(const struct defect *previous)
{
    if (!previous)
        return fixed_defects;
    if (previous == &fixed_defects[HOTFIX_COUNT - 1])
        return known_defects;
    return previous == &known_defects[known_defect_count - 1] ? NULL : previous + 1;
}

struct list consequences_of(const struct defect *defect)
{
    struct list names = {0};
    for (int i = 0; i < HOTFIX_MOST_CONSEQUENCES && defect->consequences[i]; i++)
        append(&names, hotfix_consequence_name(defect->consequences[i]));
    return names;
}

struct list calls_of(const struct defect *defect)
{
    return split(defect->calls, " ");
}

struct list classes_of(const struct defect *defect)
{
    return split(defect->classes ? defect->classes : "", " ");
}

struct list messages_of(const struct defect *defect)
{
    return split(defect->messages ? defect->messages : "", "\n");
}

char *report_address(const struct defect *defect)
{
    return defect->report ? text_of("https://github.com/open-mpi/ompi/issues/%d", defect->report)
                          : NULL;
}

char *reproducer_source(const struct defect *defect)
{
    const char *folder = is_fixed(defect) ? hotfix_plugin_names[defect->plugin].framework : "known";
    return text_of("reproducers/%s/%s.c", folder, defect->id);
}
