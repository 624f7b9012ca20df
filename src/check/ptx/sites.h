/* The places in checked PTX that findings name. With line information, all the copies that a compiler made of one
 * line's access are one site. A site is never 0, and its lowest bit is left clear for the finding's kind. */
#ifndef GANTRY_CHECK_PTX_SITES_H
#define GANTRY_CHECK_PTX_SITES_H

#include "base/buffer.h"
#include "ptx/module.h"

enum { GANTRY_PTX_SITE_FILES = 1024 };

typedef struct gantry_ptx_sites {
    bool is_users[GANTRY_PTX_SITE_FILES]; /* the file is neither Gantry's nor the toolkit's */
    gantry_ptx_position position;         /* the latest of the user's in this function */
    uint64_t accesses;
} gantry_ptx_sites;

void gantry_ptx_sites_begin(gantry_ptx_sites *sites, const gantry_ptx_module *module);

void gantry_ptx_sites_follow(gantry_ptx_sites *sites, const gantry_ptx_statement *statement);

/* The site of the next access. `flags` are its GANTRY_FINDING_WRITES and GANTRY_FINDING_ATOMIC. */
uint64_t gantry_ptx_sites_take(gantry_ptx_sites *sites, uint32_t flags);

/* Appends "file:line", or nothing. `module` is the original. */
void gantry_ptx_site_describe(const gantry_ptx_module *module, uint64_t site, gantry_buffer *place);

#endif
