#include "exports.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <stdint.h>

/* Most systems relocate the entries of the dynamic section, but not all. */
static const void *find_table(const struct link_map *library, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
        ElfW(Addr) address = entry->d_un.d_ptr;
        if (entry->d_tag == tag) return (const void *)(address < library->l_addr ? address + library->l_addr : address);
    }
    return NULL;
}

/* Each bucket of GNU's hash table names the first of a run of symbols, and the last of the run has an odd hash. */
const char *exports_visit(const void *address, void (*visit)(const char *name, void *state), void *state) {
    Dl_info place;
    struct link_map *library;
    if (!dladdr1(address, &place, (void **)&library, RTLD_DL_LINKMAP)) return NULL;
    const ElfW(Sym) *symbols = find_table(library, DT_SYMTAB);
    const char *names = find_table(library, DT_STRTAB);
    const struct {
        uint32_t bucket_count, first_symbol, filter_words, filter_shift;
        ElfW(Addr) filter[];
    } *table = find_table(library, DT_GNU_HASH);
    if (!symbols || !names || !table) return NULL;

    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
    const uint32_t *hashes = buckets + table->bucket_count;
    for (uint32_t bucket = 0; bucket < table->bucket_count; bucket++)
        for (uint32_t i = buckets[bucket]; i; i = hashes[i - table->first_symbol] & 1 ? 0 : i + 1)
            if (symbols[i].st_shndx != SHN_UNDEF) visit(names + symbols[i].st_name, state);
    return place.dli_fname;
}
