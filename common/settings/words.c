/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/settings/words.h"

#include <stdint.h>
#include <string.h>

/* A byte order mark, and the blank and quotes that come with text pasted from a document. */
static const char *const wide_separators[] = {"\ufeff", "\u00a0", "\u2018",
                                              "\u2019", "\u201c", "\u201d"};

static size_t separator_at(const char *text)
{
    for (size_t i = 0; i < sizeof wide_separators / sizeof *wide_separators; i++)
        if (strncmp(text, wide_separators[i], strlen(wide_separators[i])) == 0)
            return strlen(wide_separators[i]);
    return *text && strchr(" \t\v\f\r\n,;\"'`[]", *text);
}

static bool ends_at(const char *text)
{
    return !text[0] || text[0] == '#' || (text[0] == '/' && (text[1] == '/' || text[1] == '*'));
}

struct hotfix_word hotfix_next_word(const char **text)
{
    while (separator_at(*text))
        *text += separator_at(*text);
    const char *start = *text;
    while (!ends_at(*text) && !separator_at(*text))
        ++*text;
    return (struct hotfix_word){start, (size_t)(*text - start)};
}

/* tolower would follow the program's locale. */
static int folded(char character)
{
    if (character >= 'A' && character <= 'Z')
        return character - 'A' + 'a';
    return character == '-' ? '_' : character;
}

bool hotfix_word_is(struct hotfix_word word, const char *names)
{
    while (*names) {
        size_t length = strcspn(names, " "), same = 0;
        while (same < length && same < word.length && folded(word.start[same]) == names[same])
            same++;
        if (same == length && same == word.length)
            return true;
        names += length + (names[length] == ' ');
    }
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance. */
size_t hotfix_typos_from(struct hotfix_word word, const char *name)
{
    size_t row[HOTFIX_SHOWN_SIZE];
    if (word.length >= HOTFIX_SHOWN_SIZE)
        return SIZE_MAX;
    for (size_t i = 0; i <= word.length; i++)
        row[i] = i;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= word.length; i++) {
            size_t changed = diagonal + (folded(word.start[i - 1]) != *name);
            diagonal = row[i];
            row[i] = least(changed, least(row[i], row[i - 1]) + 1);
        }
    }
    return row[word.length];
}

struct hotfix_shown hotfix_show(const char *text, size_t length)
{
    struct hotfix_shown shown = {""};
    for (; length && (*text == ' ' || *text == '\t'); length--)
        text++;
    while (length && (unsigned char)text[length - 1] <= ' ')
        length--;
    size_t kept = least(length, sizeof shown.text - sizeof "...");
    for (size_t i = 0; i < kept; i++)
        shown.text[i] = (char)((unsigned char)text[i] < ' ' || text[i] == '\x7f' ? ' ' : text[i]);
    if (kept < length)
        memcpy(shown.text + kept, "...", sizeof "...");
    return shown;
}
