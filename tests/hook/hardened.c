/* SPDX-License-Identifier: BSD-3-Clause */
/* To preload: a system that does not let hook_hotfix make a read-only page writable. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int mprotect(void *page, size_t size, int protection)
{
    Dl_info caller;
    if ((protection & PROT_WRITE) && dladdr(__builtin_return_address(0), &caller) &&
        strstr(caller.dli_fname, "mca_hook_hotfix")) {
        errno = EACCES;
        return -1;
    }
    return (int)syscall(SYS_mprotect, page, size, protection);
}
