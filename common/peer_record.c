/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/peer_record.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void hotfix_peer_record_format(const struct hotfix_peer_record *record,
                               char text[HOTFIX_RECORD_SIZE])
{
    char *end = text + sprintf(text, "%s %" PRIx64 " %" PRIx64, record->version,
                               record->fingerprint, record->settings);
    for (int word = 0; word < HOTFIX_SET_WORDS; word++)
        end += sprintf(end, " %" PRIx64, record->shared_fixes.words[word]);
    for (int question = 0; question < HOTFIX_QUESTION_COUNT; question++)
        end += sprintf(end, " %" PRIu32, record->vouches[question]);
}

struct hotfix_peer_record hotfix_peer_record_parse(const char *bytes, size_t size)
{
    struct hotfix_peer_record record = {0};
    char text[HOTFIX_RECORD_SIZE] = "";
    if (size)
        memcpy(text, bytes, size < sizeof text ? size : sizeof text - 1);
    char *rest = text + strcspn(text, " ");
    snprintf(record.version, sizeof record.version, "%.*s", (int)(rest - text), text);
    record.fingerprint = strtoull(rest, &rest, 16);
    if (record.fingerprint != hotfix_fingerprint())
        return record;
    record.settings = strtoull(rest, &rest, 16);
    for (int word = 0; word < HOTFIX_SET_WORDS; word++)
        record.shared_fixes.words[word] = strtoull(rest, &rest, 16);
    for (int question = 0; question < HOTFIX_QUESTION_COUNT; question++)
        record.vouches[question] = (uint32_t)strtoul(rest, &rest, 10);
    return record;
}

uint32_t hotfix_run_length(uint32_t rank, uint32_t job_size)
{
    uint32_t head = 0, length = job_size;
    while (head != rank) {
        uint32_t end = head + length, share = (length - 2) / HOTFIX_BRANCHES + 1;
        head += 1 + (rank - head - 1) / share * share;
        length = end - head < share ? end - head : share;
    }
    return length;
}
