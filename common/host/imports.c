/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/imports.h"

#include "common/host/headers.h"

#include <dlfcn.h>
#include <link.h>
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

/* `path` is NULL for the program and the libraries that all objects see. */
static void *function_in(const char *path, const char *symbol)
{
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    void *function = handle ? dlsym(handle, symbol) : NULL;
    if (handle)
        dlclose(handle);
    return function;
}

static const struct link_map *library_of(const void *code)
{
    Dl_info ignored;
    struct link_map *library;
    return dladdr1(code, &ignored, (void **)&library, RTLD_DL_LINKMAP) ? library : NULL;
}

void *hotfix_own_function(const void *code, const char *symbol)
{
    const struct link_map *library = library_of(code);
    return library ? function_in(library->l_name, symbol) : NULL;
}

/* A profiler may define PMPI_*, and a program may give a function another address, so this asks
 * among the plugin's own libraries. */
const void *hotfix_code_of_bindings(void)
{
    static const void *code;
    if (!code)
        code = hotfix_own_function((const void *)library_of, "PMPI_Get_library_version");
    return code;
}

const void *hotfix_code_of_internals(void)
{
    return (const void *)ompi_comm_free;
}

void *hotfix_global_function(const char *symbol)
{
    return function_in(NULL, symbol);
}

void *hotfix_function_beside(const void *code, const char *symbol)
{
    void *function = dlsym(RTLD_DEFAULT, symbol);
    return function ? function : hotfix_own_function(code, symbol);
}

size_t hotfix_function_size(const void *function)
{
    Dl_info ignored;
    const ElfW(Sym) *symbol = NULL;
    return dladdr1(function, &ignored, (void **)&symbol, RTLD_DL_SYMENT) && symbol ? symbol->st_size
                                                                                   : 0;
}

void hotfix_keep_loaded(const void *code)
{
    const struct link_map *library = library_of(code);
    if (library)
        dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

bool hotfix_in_same_object(const void *code, const void *other)
{
    return library_of(code) == library_of(other);
}

void **hotfix_import_slot(const void *code, const char *symbol)
{
    const struct link_map *library = library_of(code);
    return library ? find_slot(library, symbol) : NULL;
}

static int read_loads(struct dl_phdr_info *object, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = object->dlpi_adds;
    return 1;
}

unsigned long long hotfix_objects_loaded(void)
{
    unsigned long long loads = 0;
    dl_iterate_phdr(read_loads, &loads);
    return loads;
}

static bool holds(const struct dl_phdr_info *object, const void *address, unsigned flags)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & flags) == flags &&
            (uintptr_t)address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static int is_open_mpi_with(struct dl_phdr_info *object, size_t size, void *address)
{
    (void)size;
    return holds(object, address, 0) &&
           (holds(object, hotfix_code_of_internals(), 0) ||
            strncmp(basename(object->dlpi_name), "mca_", strlen("mca_")) == 0);
}

bool hotfix_is_in_open_mpi(const void *address)
{
    return dl_iterate_phdr(is_open_mpi_with, (void *)address);
}

struct visitor {
    bool (*visit)(struct hotfix_import import, void *data);
    void *data;
    const void *bindings;
};

static bool visit_table(const struct dl_phdr_info *object, const struct link_map *library,
                        bool is_lazy, const struct visitor *visitor)
{
    const ElfW(Sym) *symbols = (const void *)dynamic_entry(library, DT_SYMTAB, true);
    const char *names = (const char *)dynamic_entry(library, DT_STRTAB, true);
    const ElfW(Rela) *table =
        (const void *)dynamic_entry(library, is_lazy ? DT_JMPREL : DT_RELA, true);
    size_t count = dynamic_entry(library, is_lazy ? DT_PLTRELSZ : DT_RELASZ, false) / sizeof *table;
    /* The first entries, which are most of a large library's, name no symbol. */
    size_t first = is_lazy ? 0 : dynamic_entry(library, DT_RELACOUNT, false);
    for (size_t i = first; symbols && names && table && i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        const char *name = names + symbol->st_name;
        void **slot = (void **)(library->l_addr + table[i].r_offset);
        if (symbol->st_shndx != SHN_UNDEF || strncmp(name + (*name == 'P'), "MPI", 3) != 0 ||
            (uintptr_t)slot % sizeof *slot != 0 || !holds(object, slot, PF_W))
            continue;
        struct hotfix_import import = {name, slot, is_lazy && holds(object, *slot, PF_X)};
        if (!visitor->visit(import, visitor->data))
            return false;
    }
    return true;
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *visitor)
{
    (void)size;
    struct link_map library = {.l_addr = object->dlpi_addr};
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            library.l_ld = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    if (!library.l_ld || dynamic_entry(&library, DT_PLTREL, false) == DT_REL ||
        holds(object, hotfix_code_of_internals(), 0) ||
        holds(object, ((struct visitor *)visitor)->bindings, 0) ||
        holds(object, (void *)visit_object, 0))
        return 0;
    return !visit_table(object, &library, true, visitor) ||
           !visit_table(object, &library, false, visitor);
}

bool hotfix_each_mpi_import(bool (*visit)(struct hotfix_import import, void *data), void *data)
{
    struct visitor visitor = {visit, data, hotfix_code_of_bindings()};
    return sizeof(void *) == 8 && !dl_iterate_phdr(visit_object, &visitor);
}
