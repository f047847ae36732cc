/* SPDX-License-Identifier: BSD-3-Clause */
/* This process's memory, as the kernel counts it. */
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `key` starts a line of /proc/self/status, such as "VmRSS:". */
static inline double kibibytes_of(const char *key)
{
    char line[128];
    double kibibytes = -1;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            kibibytes = strtod(line + strlen(key), NULL);
    if (!status || fclose(status) != 0 || kibibytes < 0) {
        fprintf(stderr, "cannot read %s from /proc/self/status\n", key);
        abort();
    }
    return kibibytes;
}

#endif
