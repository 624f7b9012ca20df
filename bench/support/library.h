/* Libraries that a machine may lack are opened at run time, into tables of pointers that have the functions' names. */
#ifndef BENCH_SUPPORT_LIBRARY_H
#define BENCH_SUPPORT_LIBRARY_H

/* A header may turn a name into that of its latest version, which happens before the name is quoted. */
#define LIBRARY_FIELD(name) __typeof__(name) *name;
#define LIBRARY_RESOLVE(library, table, name) library_resolve(library, LIBRARY_QUOTE(name), &(table).name);
#define LIBRARY_QUOTE(name) #name

/* Reports a skip and gives NULL if the library can't be opened. It stays loaded. */
void *library_open(const char *name);

void library_resolve(void *library, const char *name, void *field);

#endif
