/* Walking a launch's items for the entry points. A row is a run of items along dimension 0. */

typedef struct gantry_cpu_row {
    uint64_t begin, end; /* ids; `end` is 0 after the last id that there is */
    uint64_t place[3];   /* of a range kernel's first item, or of a group kernel's group, without the offset */
    uint64_t left;       /* items or groups, counting this row's */
    uint32_t local_id[3];
} gantry_cpu_row;

GANTRY_INLINE_ gantry_cpu_row gantry_cpu_first_row_(const uint64_t size[3], uint64_t first, uint64_t count) {
    gantry_cpu_row row = {.place = {first, 0, 0}, .left = count};
    if (first >= size[0]) {
        row.place[0] = first % size[0];
        row.place[1] = first / size[0] % size[1];
        row.place[2] = first / size[0] / size[1];
    }
    return row;
}

GANTRY_INLINE_ void gantry_cpu_carry_(const uint64_t size[3], gantry_cpu_row *row) {
    row->place[0] = 0;
    if (++row->place[1] < size[1]) return;
    row->place[1] = 0;
    row->place[2]++;
}

GANTRY_INLINE_ void gantry_cpu_bound_range_row_(const gantry_cpu_grid *grid, gantry_cpu_row *row) {
    uint64_t room = grid->size[0] - row->place[0];
    row->begin = grid->offset[0] + row->place[0];
    row->end = row->begin + (row->left < room ? row->left : room);
}

GANTRY_INLINE_ void gantry_cpu_leave_range_row_(const gantry_cpu_grid *grid, gantry_cpu_row *row) {
    row->left -= row->end - row->begin;
    gantry_cpu_carry_(grid->size, row);
}

/* Takes up to `most` items: part of a row, or several whole ones. Gives their shape as the grid's group size. */
GANTRY_INLINE_ void gantry_cpu_take_piece_(gantry_cpu_grid *grid, gantry_cpu_row *row, uint64_t most,
                                           uint64_t first_id[3]) {
    uint64_t room = grid->size[0] - row->place[0], count = row->left < most ? row->left : most;
    uint64_t width = count < room ? count : room, height = width == grid->size[0] ? count / width : 1;
    if (height > grid->size[1] - row->place[1]) height = grid->size[1] - row->place[1];
    for (int d = 0; d < 3; d++) first_id[d] = grid->offset[d] + row->place[d];
    grid->group_size[0] = (uint32_t)width;
    grid->group_size[1] = (uint32_t)height;
    row->left -= width * height;
    row->place[0] += width;
    row->place[1] += height - 1;
    if (width == room) gantry_cpu_carry_(grid->size, row);
}

GANTRY_INLINE_ gantry_item gantry_cpu_range_item_(const gantry_cpu_grid *grid, const gantry_cpu_row *row, uint64_t id) {
    return (gantry_item){{id, grid->offset[1] + row->place[1], grid->offset[2] + row->place[2]},
                         {grid->size[0], grid->size[1], grid->size[2]}};
}

GANTRY_INLINE_ void gantry_cpu_bound_group_row_(const gantry_cpu_grid *grid, gantry_cpu_row *row) {
    row->begin = grid->offset[0] + row->place[0] * grid->group_size[0];
    row->end = row->begin + grid->group_size[0];
}

GANTRY_INLINE_ void gantry_cpu_leave_group_row_(const gantry_cpu_grid *grid, gantry_cpu_row *row) {
    if (++row->local_id[1] < grid->group_size[1]) return;
    row->local_id[1] = 0;
    if (++row->local_id[2] < grid->group_size[2]) return;
    row->local_id[2] = 0;
    row->left--;
    if (++row->place[0] == grid->group_count[0]) gantry_cpu_carry_(grid->group_count, row);
}

/* A group's memory holds its GANTRY_LOCAL variables, and then its scratch. */
GANTRY_INLINE_ gantry_group_item gantry_cpu_group_item_(const gantry_cpu_grid *grid, const gantry_cpu_row *row,
                                                        uint64_t id, uint32_t local_id, char *memory,
                                                        uint32_t local_bytes) {
    return (gantry_group_item){
        .id = {id, grid->offset[1] + row->place[1] * grid->group_size[1] + row->local_id[1],
               grid->offset[2] + row->place[2] * grid->group_size[2] + row->local_id[2]},
        .size = {grid->size[0], grid->size[1], grid->size[2]},
        .group_id = {row->place[0], row->place[1], row->place[2]},
        .group_count = {grid->group_count[0], grid->group_count[1], grid->group_count[2]},
        .local_id = {local_id, row->local_id[1], row->local_id[2]},
        .group_size = {grid->group_size[0], grid->group_size[1], grid->group_size[2]},
        .gantry_scratch_ = memory + local_bytes,
        .gantry_scratch_bytes_ = grid->scratch_bytes - local_bytes,
    };
}

GANTRY_INLINE_ gantry_group_item gantry_cpu_fiber_item_(gantry_cpu_group_view *group, uint32_t index,
                                                        uint32_t local_bytes) {
    const gantry_cpu_grid *grid = group->grid;
    gantry_cpu_row row = {.place = {group->id[0], group->id[1], group->id[2]}};
    if (index >= grid->group_size[0]) {
        row.local_id[1] = index / grid->group_size[0] % grid->group_size[1];
        row.local_id[2] = index / grid->group_size[0] / grid->group_size[1];
        index %= grid->group_size[0];
    }
    gantry_cpu_bound_group_row_(grid, &row);
    gantry_group_item item = gantry_cpu_group_item_(grid, &row, row.begin + index, index, group->scratch, local_bytes);
    item.gantry_state_ = group;
    return item;
}

/* The partials of a launch's blocks, each of which has one for each slot. */
typedef struct gantry_cpu_blocks {
    const gantry_cpu_partial *partials;
    uint64_t count, slots;
} gantry_cpu_blocks;
