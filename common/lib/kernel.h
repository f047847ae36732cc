/* SPDX-License-Identifier: BSD-3-Clause */
/* What Linux has and the headers of glibc 2.17 lack. A release is built with those headers, and
 * mostly runs on kernels that have the features. The numbers are those of x86-64 and aarch64. */
#ifndef HOTFIX_LIB_KERNEL_H
#define HOTFIX_LIB_KERNEL_H

#include <linux/memfd.h>
#include <netinet/tcp.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef TCP_FASTOPEN_CONNECT
#define TCP_FASTOPEN_CONNECT 30
#endif
#ifndef TCP_FASTOPEN_NO_COOKIE
#define TCP_FASTOPEN_NO_COOKIE 34
#endif

/* Newer headers have these in an enum, without our prefix. */
enum {
    HOTFIX_RTA_IP_PROTO = 27,
    HOTFIX_RTA_SPORT = 28,
    HOTFIX_RTA_DPORT = 29
};

/* memfd_create, which glibc has only since 2.27. */
static inline int hotfix_memory_file(const char *name)
{
    return (int)syscall(__NR_memfd_create, name, MFD_CLOEXEC);
}

#endif
