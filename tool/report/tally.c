/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/report/tally.h"

#include "common/lib/checksum.h"

#include <stdlib.h>
#include <string.h>

/* All that is kept of each line. */
struct sighting {
    uint64_t job;
    time_t time;
    struct row *row; /* NULL without an event */
    char *scheduler_job;
    bool is_repaired;
};

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static int compare_fixes(const void *left, const void *right)
{
    return strcmp(((const struct logged_fix *)left)->id, ((const struct logged_fix *)right)->id);
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = ORDER(a->level, b->level);
    order = order ? order : compare_fixes(a->fix, b->fix);
    order = order ? order : strcmp(a->user, b->user);
    return order ? order : strcmp(a->program, b->program);
}

struct tally new_tally(void)
{
    return (struct tally){.fix_map = HOTFIX_MAP(struct logged_fix, compare_fixes),
                          .row_map = HOTFIX_MAP(struct row, compare_rows)};
}

static char *copy_of(const char *text)
{
    return text ? text_of("%s", text) : NULL;
}

static void *stored(struct hotfix_map *map, const void *item)
{
    void *copy = hotfix_map_add(map, item);
    if (!copy)
        fail(EXIT_FAILURE, "out of memory");
    return copy;
}

/* Doubles the array whenever it is full. */
static void *with_room_for_another(void *items, size_t count, size_t size)
{
    return (count & (count - 1)) == 0 ? resized(items, 2 * count, size) : items;
}

/* A fix of a later release is known only by what its lines say. */
static struct logged_fix *fix_of(struct tally *tally, const struct log_record *record)
{
    struct logged_fix fix = {.id = record->fields[FIELD_FIX]};
    struct logged_fix *found = hotfix_map_find(&tally->fix_map, &fix);
    if (found)
        return found;
    fix.id = copy_of(fix.id);
    for (enum hotfix_consequence each = HOTFIX_WRONG_DATA; each <= HOTFIX_SPURIOUS_ERROR; each++)
        if (same_text(record->fields[FIELD_CONSEQUENCE], hotfix_consequence_name(each)))
            fix.consequence = each;
    enum hotfix_id known = hotfix_find(fix.id, strlen(fix.id));
    if (known != HOTFIX_COUNT) {
        fix.symptom = hotfix_catalogue[known].symptom;
        fix.consequence = hotfix_catalogue[known].consequences[0];
    }
    return stored(&tally->fix_map, &fix);
}

static struct row *row_of(struct tally *tally, const struct log_record *record, const char *user)
{
    const char *program = record->fields[FIELD_EXECUTABLE];
    struct row row = {
        .fix = fix_of(tally, record),
        .level = same_text(record->fields[FIELD_LEVEL], "hit") ? LEVEL_HIT : LEVEL_EXPOSED,
        .user = user,
        .program = program ? program : "",
    };
    struct row *found = hotfix_map_find(&tally->row_map, &row);
    if (found)
        return found;
    row.program = copy_of(row.program);
    tally->rows = with_room_for_another(tally->rows, tally->row_count, sizeof *tally->rows);
    return tally->rows[tally->row_count++] = stored(&tally->row_map, &row);
}

/* The latest event is the likeliest to name a binary that is still there. */
static void keep_if_latest(struct log_record *latest, const struct log_record *record)
{
    if (record->time < latest->time)
        return;
    struct log_record copy = *record;
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        free((char *)latest->fields[field]);
        copy.fields[field] = copy_of(record->fields[field]);
    }
    *latest = copy;
}

void add_to_tally(struct tally *tally, const struct log_record *record, const char *user,
                  bool with_event)
{
    /* With the user in it, nobody can add lines to another's job. */
    const char *run = record->fields[FIELD_RUN];
    uint64_t job = hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, &record->uid, sizeof record->uid);
    struct sighting sighting = {.job = hotfix_checksum(job, run, strlen(run)),
                                .time = record->time,
                                .is_repaired = same_text(record->fields[FIELD_MODE], "repair")};
    if (with_event) {
        sighting.row = row_of(tally, record, user);
        sighting.scheduler_job = copy_of(record->fields[FIELD_JOB]);
        keep_if_latest(&sighting.row->latest, record);
    }
    tally->sightings =
        with_room_for_another(tally->sightings, tally->sighting_count, sizeof sighting);
    tally->sightings[tally->sighting_count++] = sighting;
}

static int by_job_with_hits_first(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    if (a->job != b->job)
        return ORDER(a->job, b->job);
    return ORDER(a->row ? a->row->level : LEVEL_NONE, b->row ? b->row->level : LEVEL_NONE);
}

static void count(struct totals *totals, const struct sighting *sighting, size_t job)
{
    if (!totals->jobs || sighting->time < totals->first)
        totals->first = sighting->time;
    if (!totals->jobs || sighting->time > totals->last)
        totals->last = sighting->time;
    totals->jobs += totals->latest_job != job;
    totals->latest_job = job;
    if (!sighting->is_repaired) {
        totals->unrepaired_jobs += totals->latest_unrepaired_job != job;
        totals->latest_unrepaired_job = job;
    }
}

/* Returns whether it counted, which an exposure does not in a job that was hit. */
static bool count_level(struct totals *by_level, const struct sighting *sighting, size_t job)
{
    enum level level = sighting->row->level;
    if (level == LEVEL_EXPOSED && by_level[LEVEL_HIT].latest_job == job)
        return false;
    count(&by_level[level], sighting, job);
    return true;
}

static void count_event(struct tally *tally, const struct sighting *sighting, size_t job)
{
    struct row *row = sighting->row;
    count_level(tally->by_level, sighting, job);
    if (!count_level(row->fix->totals, sighting, job))
        return;
    count(&row->totals, sighting, job);
    if (sighting->scheduler_job)
        append(&row->scheduler_jobs, sighting->scheduler_job);
}

static int by_descending_id(const void *left, const void *right)
{
    return strverscmp(*(char *const *)right, *(char *const *)left);
}

static void sort_without_repeats(struct list *ids)
{
    size_t kept = 0;
    if (ids->count)
        qsort(ids->items, ids->count, sizeof *ids->items, by_descending_id);
    for (size_t i = 0; i < ids->count; i++)
        if (!kept || !same_text(ids->items[i], ids->items[kept - 1]))
            ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

static unsigned mildness(const struct logged_fix *fix)
{
    return fix->consequence ? fix->consequence : HOTFIX_SPURIOUS_ERROR + 1;
}

static int by_urgency(const void *left, const void *right)
{
    const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
    int order = ORDER(a->level, b->level);
    order = order ? order : ORDER(mildness(a->fix), mildness(b->fix));
    order = order ? order : ORDER(b->fix->totals[b->level].jobs, a->fix->totals[a->level].jobs);
    order = order ? order : compare_fixes(a->fix, b->fix);
    order = order ? order : ORDER(b->totals.jobs, a->totals.jobs);
    return order ? order : compare_rows(a, b);
}

void finish_tally(struct tally *tally)
{
    struct sighting *sightings = tally->sightings;
    if (tally->sighting_count)
        qsort(sightings, tally->sighting_count, sizeof *sightings, by_job_with_hits_first);
    for (size_t i = 0, job = 0; i < tally->sighting_count; i++) {
        job += i == 0 || sightings[i].job != sightings[i - 1].job;
        count(&tally->all, &sightings[i], job);
        if (sightings[i].row)
            count_event(tally, &sightings[i], job);
    }
    size_t kept = 0;
    for (size_t i = 0; i < tally->row_count; i++)
        if (tally->rows[i]->totals.jobs) {
            sort_without_repeats(&tally->rows[i]->scheduler_jobs);
            tally->rows[kept++] = tally->rows[i];
        }
    tally->row_count = kept;
    if (kept)
        qsort(tally->rows, kept, sizeof *tally->rows, by_urgency);
}
