/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/io/draws/chance.h"

#include "reproducers/harness.h"

static const char *const feature_names[FEATURE_COUNT] = {
#define X(name) #name,
    FEATURES(X)
#undef X
};

static bool left_out[FEATURE_COUNT];
static _Thread_local uint64_t state;

static enum feature feature_named(const char *name, size_t length)
{
    for (int feature = 0; feature < FEATURE_COUNT; feature++)
        if (strncmp(feature_names[feature], name, length) == 0 && !feature_names[feature][length])
            return (enum feature)feature;
    give_up("there is no feature %.*s", (int)length, name);
}

void leave_out(const char *names)
{
    while (*(names += strspn(names, ","))) {
        size_t length = strcspn(names, ",");
        left_out[feature_named(names, length)] = true;
        names += length;
    }
}

bool is_allowed(enum feature feature)
{
    return !left_out[feature];
}

/* SplitMix64. */
static uint64_t next_of(uint64_t *sequence)
{
    uint64_t value = *sequence += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

void seed_choices(unsigned seed, unsigned number, unsigned step)
{
    state = (uint64_t)seed << 32 | number;
    state = next_of(&state) + step;
    state = next_of(&state);
}

long below(long limit)
{
    uint64_t value = next_of(&state);
    return limit > 0 ? (long)(value % (uint64_t)limit) : 0;
}

long any_size(long most)
{
    int bits = 0;
    while (most >> bits > 1)
        bits++;
    return 1 + below(most >> below(bits + 1));
}

bool one_in(long cases)
{
    return below(cases) == 0;
}

void fill_with_noise(void *bytes, size_t count, uint64_t key)
{
    key = next_of(&key);
    for (size_t done = 0; done < count; done += sizeof key) {
        uint64_t value = next_of(&key);
        memcpy((char *)bytes + done, &value, count - done < sizeof key ? count - done : sizeof key);
    }
}
