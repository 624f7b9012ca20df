/* The places in checked PTX that findings name. With line information, all the copies that a compiler made of one
 * line's access are one site. A site is never 0, and its lowest bit is left clear for the finding's kind. */
#ifndef GANTRY_CHECK_PTX_SITES_H
#define GANTRY_CHECK_PTX_SITES_H

#include "base/buffer.h"
#include "ptx/lexer.h"

enum { GANTRY_PTX_SITE_FILES = 1024 };

typedef struct gantry_ptx_sites {
    bool is_users[GANTRY_PTX_SITE_FILES]; /* the file is neither Gantry's nor the toolkit's */
    uint64_t file, line;                  /* the latest of the user's; a line of 0 is none */
    uint64_t accesses;
} gantry_ptx_sites;

void gantry_ptx_sites_begin(gantry_ptx_sites *sites, const gantry_source *ptx);

/* `lexer` is at a .loc directive. */
void gantry_ptx_sites_follow(gantry_ptx_sites *sites, gantry_ptx_lexer lexer);

/* The site of the next access. `flags` are its GANTRY_FINDING_WRITES and GANTRY_FINDING_ATOMIC. */
uint64_t gantry_ptx_sites_take(gantry_ptx_sites *sites, uint32_t flags);

/* Appends "file:line", or nothing. `ptx` is the original. */
void gantry_ptx_site_describe(const gantry_source *ptx, uint64_t site, gantry_buffer *place);

#endif
