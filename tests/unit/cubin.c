/* A cubin put together in the layout of CUDA 11 and 12, which tests/nvcc can't produce with a newer toolkit. */
#include "formats/elf/file.h"
#include "formats/native.h"
#include "support/damage.h"

#define SIZED(kind, words) (4 | (kind) << 8 | 4 * (words) << 16)

enum { STRINGS = 1, SYMBOLS, FILE_INFO, KERNEL_INFO, CODE, SHARED, SECTION_COUNT };

typedef struct cubin {
    Elf64_Ehdr header;
    char names[32];
    Elf64_Sym symbols[2];
    uint32_t file_info[4];
    struct {
        uint32_t second[4], first[4], required[4];
    } kernel_info;
    Elf64_Shdr sections[SECTION_COUNT];
} cubin;

#define PLACE(field) .sh_offset = offsetof(cubin, field), .sh_size = sizeof good.field

static const cubin good = {
    .header = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT, 0x33, 7},
               .e_type = ET_EXEC,
               .e_machine = EM_CUDA,
               .e_flags = 0x5a055a,
               .e_shoff = offsetof(cubin, sections),
               .e_shentsize = sizeof(Elf64_Shdr),
               .e_shnum = SECTION_COUNT,
               .e_shstrndx = STRINGS},
    .names = "\0.nv.shared._Z5saxpyfPf",
    .symbols[1] = {.st_name = 12, .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), .st_other = 0x10, .st_shndx = CODE},
    .file_info = {SIZED(0x2f, 2), 1, 40, 1},
    .kernel_info = {.second = {SIZED(0x17, 3), 0, 0x80001, 0x21f000},
                    .first = {SIZED(0x17, 3), 0, 0, 0x11f000},
                    .required = {SIZED(0x10, 3), 64, 2, 1}},
    .sections = {[STRINGS] = {.sh_type = SHT_STRTAB, PLACE(names)},
                 [SYMBOLS] = {.sh_type = SHT_SYMTAB, .sh_link = STRINGS, PLACE(symbols)},
                 [FILE_INFO] = {.sh_type = SHT_LOPROC, PLACE(file_info)},
                 [KERNEL_INFO] = {.sh_type = SHT_LOPROC, .sh_info = CODE, PLACE(kernel_info)},
                 [CODE] = {.sh_type = SHT_PROGBITS, .sh_flags = 0x300006, .sh_info = 1},
                 [SHARED] = {.sh_name = 1, .sh_type = SHT_NOBITS, .sh_info = CODE, .sh_size = 3024}}};

static gantry_arena arena;
static gantry_program_facts facts;

static gantry_status read_cubin(const cubin *file) {
    gantry_arena_free(&arena);
    gantry_source source = {.path = "k.cubin", .data = (const char *)file, .size = sizeof *file};
    return gantry_cubin_read(&source, &arena, &facts);
}

/* Reads the good cubin with one field changed. */
static cubin changed;
#define READ_WITH(assignment) (changed = good, changed.assignment, read_cubin(&changed))

TEST(the_older_layout) {
    EXPECT_OK(read_cubin(&good));
    EXPECT_EQUAL(facts.architecture, 90);
    EXPECT_OK(READ_WITH(header.e_flags = 0x50055a));
    EXPECT_EQUAL(facts.ptx_architecture, 80);
    EXPECT_EQUAL(facts.kernel_count, 1);
    const gantry_kernel_facts *kernel = &facts.kernels[0];
    EXPECT_TEXT(kernel->name, "saxpy");
    EXPECT_EQUAL(kernel->parameter_count, 2);
    EXPECT_EQUAL(kernel->parameters[0].size, 4);
    EXPECT_EQUAL(kernel->parameters[1].offset, 8);
    EXPECT_EQUAL(kernel->argument_bytes, 16);
    EXPECT_EQUAL(kernel->registers, 40);
    EXPECT_EQUAL(kernel->barriers, 3);
    EXPECT_EQUAL(kernel->static_local_bytes, 2000);
    EXPECT_EQUAL(kernel->required_group_size[1], 2);
    EXPECT_EQUAL(kernel->uses_scratch, GANTRY_FACT_UNKNOWN);
}

TEST(nothing_is_reserved_before_sm_90) {
    EXPECT_OK(READ_WITH(header.e_flags = 0x500550));
    EXPECT_EQUAL(facts.architecture, 80);
    EXPECT_EQUAL(facts.kernels[0].static_local_bytes, 3024);
}

TEST(large_counts_come_from_the_first_section) {
    cubin file = good;
    file.header.e_shnum = 0;
    file.header.e_shstrndx = SHN_XINDEX;
    file.sections[0] = (Elf64_Shdr){.sh_size = SECTION_COUNT, .sh_link = STRINGS};
    EXPECT_OK(read_cubin(&file));
    EXPECT_EQUAL(facts.kernel_count, 1);
}

TEST(damage_is_named) {
    EXPECT_ERROR(READ_WITH(header.e_ident[0] = 0), "invalid_program", "k.cubin is not an ELF file");
    EXPECT_ERROR(READ_WITH(header.e_ident[EI_CLASS] = ELFCLASS32), "invalid_program", "64-bit");
    EXPECT_ERROR(READ_WITH(header.e_machine = EM_X86_64), "invalid_program", "not a cubin");
    EXPECT_ERROR(READ_WITH(header.e_shoff = UINT64_MAX - 8), "invalid_program", "section table");
    EXPECT_ERROR(READ_WITH(sections[KERNEL_INFO].sh_size = UINT64_MAX), "invalid_program", "past its end");
    EXPECT_ERROR(READ_WITH(names[31] = 'x'), "invalid_program", "name is outside");
    EXPECT_ERROR(READ_WITH(symbols[1].st_shndx = SECTION_COUNT), "invalid_program", "doesn't exist");
    EXPECT_ERROR(READ_WITH(sections[KERNEL_INFO].sh_size -= 2), "invalid_program", "cut short");
    EXPECT_ERROR(READ_WITH(sections[KERNEL_INFO].sh_info = SHARED), "invalid_program", "no description");
    EXPECT_ERROR(READ_WITH(sections[FILE_INFO].sh_info = CODE), "invalid_program", "twice");
    EXPECT_ERROR(READ_WITH(kernel_info.second[2] = 0x80000), "invalid_program", "incomplete");
    EXPECT_ERROR(READ_WITH(kernel_info.second[2] = 0x20001), "invalid_program", "overlap");
    EXPECT_ERROR(READ_WITH(kernel_info.required[3] = 0), "invalid_program", "size of 0");
}

TEST(damaged_files_are_read_safely) {
    EXPECT_EQUAL(damage_truncate(gantry_cubin_read, (const char *)&good, sizeof good), 0);
    EXPECT(damage_mutate(gantry_cubin_read, (const char *)&good, sizeof good, 20000) < 20000);
}
