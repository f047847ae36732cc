#include "tool/catalogue/defects.h"

#define HELP(...) __VA_ARGS__

const struct defect fixed_defects[HOTFIX_COUNT] = {
#define HOTFIX(id, ...) {#id, __VA_ARGS__},
#include HOTFIX_CATALOGUE
#undef HOTFIX
};
