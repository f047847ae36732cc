/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/catalogue/lookup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What each kind of likeness counts. Each outweighs all those before it together. */
enum {
    SAME_CONSEQUENCE = 1,
    IN_PROSE = 2,
    OTHER_FORM_OF_CALL = 4,
    SAME_CALL = 8,
    SAME_CLASS = 16,
    SAME_MESSAGE = 32,
    SAME_ID = 64
};

/* What MPI_Error_string says of the classes in the catalogue, for those who quote only that. */
static const struct {
    const char *name, *text;
} class_texts[] = {
    {"MPI_ERR_BUFFER", "invalid buffer pointer"},
    {"MPI_ERR_INTERN", "internal error"},
    {"MPI_ERR_OP", "invalid reduce operation"},
    {"MPI_ERR_OTHER", "known error not in list"},
    {"MPI_ERR_RMA_ATTACH", "could not attach rma segment"},
    {"MPI_ERR_RMA_RANGE", "invalid rma address range"},
    {"MPI_ERR_TRUNCATE", "message truncated"},
    {"MPI_ERR_TYPE", "invalid datatype"},
    {"MPI_ERR_UNKNOWN", "unknown error"},
    {"MPI_ERR_UNSUPPORTED_OPERATION", "operation not supported"},
    {"MPI_ERR_WIN", "invalid window"},
};

/* How users, shells and mpirun speak of each consequence. Each is the start of a word. */
static const char *const consequence_words[] = {
    [HOTFIX_NO_CONSEQUENCE] = "",
    [HOTFIX_WRONG_DATA] = "wrong data,wrong result,wrong answer,corrupt",
    [HOTFIX_CRASH] = "crash,segmentation,segfault,sigsegv,signal 11,bus error,core dump",
    [HOTFIX_HANG] = "hang,hung,deadlock,stuck",
    [HOTFIX_SPURIOUS_ERROR] = "spurious error",
};

struct query {
    const char *text;  /* as plain() makes it */
    const char *piece; /* what to find in the catalogue's text */
    struct list words; /* of that text */
    struct list names; /* of MPI that are among them, as mpi_name() makes them */
    struct list stems; /* of those names */
};

/* Lower case, with one space around each word, so that punctuation and line breaks do not count. */
static char *plain(const char *text)
{
    char *copy = text_of("%s", text);
    for (char *next = copy; *next; next++)
        *next = isalnum((unsigned char)*next) || *next == '_' ? (char)tolower(*next) : ' ';
    return text_of(" %s ", joined(split(copy, " "), " "));
}

static void drop_suffix(char *name, const char *suffix)
{
    size_t length = strlen(name), suffix_length = strlen(suffix);
    if (length > suffix_length && same_text(name + length - suffix_length, suffix))
        name[length - suffix_length] = '\0';
}

static const char *after_mpi_prefix(const char *word)
{
    static const char *const prefixes[] = {"mpi_", "pmpi_", "mpix_", "pmpix_", "ompi_"};
    const char *rest = NULL;
    for (size_t i = 0; i < COUNT_OF(prefixes) && !rest; i++)
        rest = after_prefix(word, prefixes[i]);
    return rest;
}

/* "bcast" for MPI_Bcast, and for what backtraces call it: PMPI_Bcast, mpi_bcast_, ompi_bcast_f. */
static char *mpi_name(const char *word)
{
    static const char *const suffixes[] = {"_", "_", "_f08ts", "_f08", "_f", "_c"};
    char *lower = joined(split(plain(word), " "), "_");
    char *name = text_of("%s", after_mpi_prefix(lower) ? after_mpi_prefix(lower) : lower);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        drop_suffix(name, suffixes[i]);
    return name;
}

/* What the blocking, nonblocking, persistent and split forms of a call have in common. */
static char *stem_of(const char *name)
{
    static const char *const suffixes[] = {"_init", "_begin", "_end"};
    const char *verb = after_prefix(name, "file_");
    verb = verb ? verb : name;
    char *stem = text_of("%.*s%s", (int)(verb - name), name, verb + (*verb == 'i'));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        drop_suffix(stem, suffixes[i]);
    return stem;
}

static void add_name(struct query *query, const char *word)
{
    append(&query->names, mpi_name(word));
    append(&query->stems, stem_of(mpi_name(word)));
}

static struct query read_query(const char *text)
{
    struct query query = {.text = plain(text)};
    query.words = split(query.text, " ");
    /* A piece of text may begin and end within a word, but MPI_Get is no piece of MPI_Get_count. */
    query.piece = after_prefix(query.text, " mpi_") ? query.text : joined(query.words, " ");
    /* The whole text may be a name, such as "win_attach" or mpi4py's "Win.Attach". */
    add_name(&query, text);
    for (size_t i = 0; i < query.words.count; i++)
        if (after_mpi_prefix(query.words.items[i]))
            add_name(&query, query.words.items[i]);
    for (size_t i = 0; i < COUNT_OF(class_texts); i++)
        if (strstr(query.text, plain(class_texts[i].text)))
            add_name(&query, class_texts[i].name);
    return query;
}

static int score_names(const struct defect *defect, const struct query *query)
{
    struct list calls = calls_of(defect), classes = classes_of(defect);
    int score = 0;
    for (size_t i = 0; i < calls.count; i++) {
        const char *name = mpi_name(calls.items[i]);
        score |= contains(query->names, name) ? SAME_CALL : 0;
        score |= contains(query->stems, stem_of(name)) ? OTHER_FORM_OF_CALL : 0;
    }
    for (size_t i = 0; i < classes.count; i++)
        score |= contains(query->names, mpi_name(classes.items[i])) ? SAME_CLASS : 0;
    return score;
}

static int score_consequences(const struct defect *defect, const struct query *query)
{
    for (int i = 0; i < HOTFIX_MOST_CONSEQUENCES; i++) {
        struct list words = split(consequence_words[defect->consequences[i]], ",");
        for (size_t j = 0; j < words.count; j++)
            if (strstr(query->text, text_of(" %s", words.items[j])))
                return SAME_CONSEQUENCE;
    }
    return 0;
}

static int score_of(const struct defect *defect, const struct query *query)
{
    struct list messages = messages_of(defect);
    int score = score_names(defect, query) | score_consequences(defect, query);
    /* MPI_File_sync names a call, although there is a fix file_sync. */
    bool is_typed_id = contains(query->names, defect->id) && !strstr(query->text, "mpi_");
    if (contains(query->words, defect->id) || is_typed_id ||
        contains(query->words, text_of("hotfix_%s", defect->id)))
        score |= SAME_ID;
    for (size_t i = 0; i < messages.count; i++) {
        const char *message = plain(messages.items[i]);
        if (strstr(query->text, message) ||
            (query->words.count > 1 && strstr(message, query->piece)))
            score |= SAME_MESSAGE;
    }
    const char *prose = text_of("%s %s %s %s %s %s %s", defect->id, defect->symptom,
                                defect->affected, defect->workaround, defect->upstream,
                                joined(messages, " "), joined(consequences_of(defect), " "));
    return score | (strstr(plain(prose), query->piece) ? IN_PROSE : 0);
}

/* An id or a message settles the matter, and a mere consequence is the last resort. */
static int least_shown(int best)
{
    if (best >= SAME_MESSAGE)
        return best >= SAME_ID ? SAME_ID : SAME_MESSAGE;
    if (best >= OTHER_FORM_OF_CALL)
        return OTHER_FORM_OF_CALL;
    return best >= IN_PROSE ? IN_PROSE : SAME_CONSEQUENCE;
}

struct matches look_up(const char *text)
{
    struct query query = read_query(text);
    struct matches matches = {
        resized(NULL, HOTFIX_COUNT + known_defect_count, sizeof(struct match)), 0};
    if (!query.words.count)
        return matches;
    for (const struct defect *defect = NULL; (defect = next_defect(defect));) {
        struct match match = {defect, score_of(defect, &query)};
        size_t place = matches.count++;
        for (; place > 0 && matches.items[place - 1].score < match.score; place--)
            matches.items[place] = matches.items[place - 1];
        matches.items[place] = match;
    }
    int least = least_shown(matches.items[0].score);
    while (matches.count && matches.items[matches.count - 1].score < least)
        matches.count--;
    return matches;
}
