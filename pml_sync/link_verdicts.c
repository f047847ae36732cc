#include "pml_sync/link_verdicts.h"

#include "common/message.h"
#include "pml_sync/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct memory {
    uint64_t key;
    struct link_verdict verdicts[];
};

static void *memories; /* a tsearch tree */

/* FNV-1a, over the text and its end. */
static uint64_t mix(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    while (*text++);
    return hash;
}

/* The session directory may be on a file system that hosts share. */
static uint64_t key_of_topic(const char *topic)
{
    return mix(mix(UINT64_C(0xcbf29ce484222325), hotfix_hostname()), topic);
}

/* The same for all ranks of the peer's host, which differ only in their ports. */
static uint64_t key_of_links(const struct peer_links *peer)
{
    uint64_t key = key_of_topic("links");
    for (int i = 0; i < peer->published_count; i++)
        key = mix(key, address_text(&peer->published[i].address).text);
    for (int i = 0; i < peer->link_count; i++) {
        key = mix(key, address_text(&peer->links[i].source).text);
        key = mix(key, address_text(&peer->links[i].destination).text);
    }
    return key;
}

static int compare_keys(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(uint64_t));
}

static struct memory *recall(uint64_t key)
{
    struct memory **entry = tfind(&key, &memories, compare_keys);
    return entry ? *entry : NULL;
}

static void remember(struct memory *memory)
{
    if (!tsearch(memory, &memories, compare_keys))
        free(memory);
}

static int open_shared(uint64_t key, int flags)
{
    char path[PATH_MAX];
    const char *directory = hotfix_job_directory();
    errno = ENOENT;
    if (!directory ||
        snprintf(path, sizeof path, "%s/hotfix-%016" PRIx64, directory, key) >= (int)sizeof path)
        return -1;
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags, S_IRUSR | S_IWUSR);
}

/* If nothing but refusals came back, it may be only this one process of the host that is gone. */
static bool holds_for_host(const struct peer_links *peer)
{
    bool refused = false;
    for (int i = 0; i < peer->link_count; i++) {
        if (peer->links[i].verdict.fault <= LINK_DETOUR)
            return true;
        refused |= peer->links[i].verdict.error == ECONNREFUSED;
    }
    return !refused;
}

/* Whoever locks the file first judges, and the others wait for that. Without a file, each does. */
static bool read_or_judge(struct peer_links *peer, struct memory *memory)
{
    ssize_t size = (ssize_t)sizeof *memory->verdicts * peer->link_count;
    int file = open_shared(memory->key, 0);
    while (file >= 0 && flock(file, LOCK_EX) != 0 && errno == EINTR)
        continue;
    bool lasting = file >= 0 && pread(file, memory->verdicts, (size_t)size, 0) == size;
    if (!lasting) {
        judge_links(peer);
        for (int i = 0; i < peer->link_count; i++)
            memory->verdicts[i] = peer->links[i].verdict;
        lasting = holds_for_host(peer);
        if (lasting && file >= 0)
            (void)!pwrite(file, memory->verdicts, (size_t)size, 0);
    }
    if (file >= 0) {
        flock(file, LOCK_UN); /* closing would not do if another thread has forked meanwhile */
        close(file);
    }
    return lasting;
}

void obtain_verdicts(struct peer_links *peer)
{
    uint64_t key = key_of_links(peer);
    struct memory *memory = recall(key);
    if (!memory) {
        memory = calloc(1, sizeof *memory + sizeof *memory->verdicts * (size_t)peer->link_count);
        if (!memory)
            return;
        memory->key = key;
        if (!read_or_judge(peer, memory)) {
            free(memory);
            return;
        }
        remember(memory);
        memory = recall(key);
    }
    for (int i = 0; memory && i < peer->link_count; i++)
        peer->links[i].verdict = memory->verdicts[i];
}

bool is_first_to_mention(const char *topic)
{
    uint64_t key = key_of_topic(topic);
    struct memory *memory = recall(key) ? NULL : malloc(sizeof *memory);
    if (!memory)
        return false;
    memory->key = key;
    remember(memory);
    int file = open_shared(key, O_EXCL);
    if (file < 0)
        return errno != EEXIST;
    close(file);
    return true;
}

void forget_verdicts(void)
{
    tdestroy(memories, free);
    memories = NULL;
}
