#include "tool/catalogue/defects.h"

#include "tool/lib/support.h"

const struct defect fixed_defects[HOTFIX_COUNT] = {
#define HELP(...) __VA_ARGS__
#define HOTFIX(name, ...) {.id = #name, .reproducer = #name, __VA_ARGS__},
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

const struct defect *known_defect(const char *id)
{
    for (size_t i = 0; i < known_defect_count; i++)
        if (same_text(known_defects[i].id, id))
            return &known_defects[i];
    return NULL;
}

const struct defect *next_defect(const struct defect *previous)
{
    if (!previous)
        return fixed_defects;
    if (previous == &fixed_defects[HOTFIX_COUNT - 1])
        return known_defects;
    return previous == &known_defects[known_defect_count - 1] ? NULL : previous + 1;
}
