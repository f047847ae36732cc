/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Most loaders, but not all, have added the library's base to the addresses in these entries. */
static uintptr_t dynamic_entry(const struct link_map *library, int tag, bool is_address)
{
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) {
            uintptr_t value = entry->d_un.d_val;
            return is_address && value < library->l_addr ? value + library->l_addr : value;
        }
    return 0;
}

static void **slot_among(const struct link_map *library, int table_tag, int size_tag,
                         const char *symbol)
{
    const ElfW(Sym) *symbols = (const void *)dynamic_entry(library, DT_SYMTAB, true);
    const char *names = (const char *)dynamic_entry(library, DT_STRTAB, true);
    const ElfW(Rela) *table = (const void *)dynamic_entry(library, table_tag, true);
    size_t count = dynamic_entry(library, size_tag, false) / sizeof *table;
    for (size_t i = 0; symbols && names && table && i < count; i++)
        if (strcmp(names + symbols[ELF64_R_SYM(table[i].r_info)].st_name, symbol) == 0)
            return (void **)(library->l_addr + table[i].r_offset);
    return NULL;
}

/* Calls go through the procedure linkage table or, with -fno-plt, the global offset table. */
static void **find_slot(const struct link_map *library, const char *symbol)
{
    if (sizeof(void *) != 8 || dynamic_entry(library, DT_PLTREL, false) == DT_REL)
        return NULL;
    void **slot = slot_among(library, DT_JMPREL, DT_PLTRELSZ, symbol);
    return slot ? slot : slot_among(library, DT_RELA, DT_RELASZ, symbol);
}

static void *resolve(const struct link_map *library, const char *symbol)
{
    void *function = dlsym(RTLD_DEFAULT, symbol);
    void *handle = function ? NULL : dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle) {
        function = dlsym(handle, symbol);
        dlclose(handle);
    }
    return function;
}

static const struct link_map *library_of(const void *code)
{
    Dl_info ignored;
    struct link_map *library;
    return dladdr1(code, &ignored, (void **)&library, RTLD_DL_LINKMAP) ? library : NULL;
}

void *hotfix_function_beside(const void *code, const char *symbol)
{
    const struct link_map *library = library_of(code);
    return library ? resolve(library, symbol) : NULL;
}

void **hotfix_import_slot(const void *code, const char *symbol)
{
    const struct link_map *library = library_of(code);
    return library ? find_slot(library, symbol) : NULL;
}
