/* SPDX-License-Identifier: BSD-3-Clause */
/* The words of a setting, as people type them. Nothing here allocates or changes the text. */
#ifndef HOTFIX_SETTINGS_WORDS_H
#define HOTFIX_SETTINGS_WORDS_H

#include <stdbool.h>
#include <stddef.h>

struct hotfix_word {
    const char *start;
    size_t length; /* 0 after the last word */
};

/* Takes the next word from `*text`. Blanks, commas, semicolons, quotes and square brackets separate
 * words. A comment ends the text, and starts as in a shell or in C. */
struct hotfix_word hotfix_next_word(const char **text);

/* These two take upper case for lower case, and '-' for '_'. `names` are separated by spaces. */
bool hotfix_word_is(struct hotfix_word word, const char *names);

/* How many characters must be added, dropped or changed to get `name`. */
size_t hotfix_typos_from(struct hotfix_word word, const char *name);

enum {
    HOTFIX_FEW_TYPOS = 2,
    HOTFIX_SHOWN_SIZE = 128
};

/* A copy for a message, without control characters. One that had to be cut ends in "...". */
struct hotfix_shown {
    char text[HOTFIX_SHOWN_SIZE];
};

struct hotfix_shown hotfix_show(const char *text, size_t length);

#endif
