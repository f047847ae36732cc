#include "common/host/osc_imports.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

/* The loader makes the whole pages of a RELRO segment read-only. */
static int protects_page(struct dl_phdr_info *library, size_t size, void *page)
{
    uintptr_t mask = ~((uintptr_t)getpagesize() - 1);
    (void)size;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_GNU_RELRO && (uintptr_t)page >= (start & mask) &&
            (uintptr_t)page < ((start + segment->p_memsz) & mask))
            return 1;
    }
    return 0;
}

static bool overwrite(void **slot, void *value)
{
    size_t size = (size_t)getpagesize();
    void *page = (void *)((uintptr_t)slot & ~(size - 1));
    bool read_only = dl_iterate_phdr(protects_page, page);
    if (read_only && mprotect(page, size, PROT_READ | PROT_WRITE) != 0)
        return false;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (read_only)
        mprotect(page, size, PROT_READ);
    return true;
}

/* The slot itself may still lead to the lazy binder, which would undo our change. */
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

void *host_function_beside(const void *code, const char *symbol)
{
    const struct link_map *library = library_of(code);
    return library ? resolve(library, symbol) : NULL;
}

bool host_redirect_import(const void *code, const char *symbol, void *replacement, void **original)
{
    /* Two slots may share a page, whose protection changes. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const struct link_map *library = library_of(code);
    void **slot = library ? find_slot(library, symbol) : NULL;
    if (!slot)
        return false;
    if (__atomic_load_n(slot, __ATOMIC_ACQUIRE) == replacement)
        return true;
    void *function = resolve(library, symbol);
    if (!function)
        return false;
    pthread_mutex_lock(&lock);
    *original = function;
    bool done = overwrite(slot, replacement);
    pthread_mutex_unlock(&lock);
    return done;
}
