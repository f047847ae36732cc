#include "common/peer_record.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *hotfix_peer_record_format(const struct hotfix_peer_record *record)
{
    char *text;
    if (asprintf(&text, "%s %" PRIx64 " %" PRIx64 " %d %" PRIu32 " %s", record->version,
                 record->fingerprint, record->shared_fixes, record->reports, record->next_program,
                 record->node_ranks) < 0)
        return NULL;
    return text;
}

bool hotfix_peer_record_parse(char *text, struct hotfix_peer_record *record)
{
    *record = (struct hotfix_peer_record){.node_ranks = text + strlen(text)};
    size_t length = strcspn(text, " ");
    if (length == 0 || length >= sizeof record->version)
        return false;
    memcpy(record->version, text, length);
    record->fingerprint = strtoull(text + length, &text, 16);
    if (record->fingerprint != hotfix_fingerprint())
        return true;
    record->shared_fixes = strtoull(text, &text, 16);
    record->reports = strtol(text, &text, 10) != 0;
    record->next_program = (uint32_t)strtoul(text, &text, 10);
    record->node_ranks = text + strspn(text, " ");
    return true;
}
