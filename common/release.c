/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/release.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

/* Reads up to three dotted numbers, and returns how many there were. */
static int read_numbers(const char **text, struct hotfix_release *release)
{
    int *fields[] = {&release->major, &release->minor, &release->patch};
    int count = 0;
    while (count < 3 && isdigit((unsigned char)**text)) {
        char *end;
        *fields[count++] = (int)strtol(*text, &end, 10);
        *text = end + (*end == '.');
    }
    return count;
}

static int compare(struct hotfix_release a, struct hotfix_release b)
{
    if (a.major != b.major)
        return a.major - b.major;
    return a.minor != b.minor ? a.minor - b.minor : a.patch - b.patch;
}

bool hotfix_release_parse(const char *text, struct hotfix_release *release)
{
    return read_numbers(&text, release) == 3;
}

bool hotfix_release_in(struct hotfix_release release, const char *list)
{
    for (;;) {
        struct hotfix_release first = {0, 0, 0}, last = {0, INT_MAX, INT_MAX};
        const char *item = list;
        if (read_numbers(&list, &first) == 0)
            return false;
        list = *list == '-' ? list + 1 : item;
        read_numbers(&list, &last);
        if (compare(first, release) <= 0 && compare(release, last) <= 0)
            return true;
        if (*list++ != ',')
            return false;
    }
}
