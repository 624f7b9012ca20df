/* The names that a loaded library exports. */
#ifndef GANTRY_UR_EXPORTS_H
#define GANTRY_UR_EXPORTS_H

/* Calls `visit` for each export of the library that holds `address`, and gives its path; NULL if it can't be read. */
const char *exports_visit(const void *address, void (*visit)(const char *name, void *state), void *state);

#endif
