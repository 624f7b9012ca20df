/* A code object made by hand. tests/drivers/hip reads those of real compilers. */
#include <elf.h>

#include "formats/native.h"
#include "support/damage.h"

/* MessagePack, with lengths in octal so that letters may follow. */
#define ARGUMENT(offset, size, kind) "\203\247.offset" offset "\245.size" size "\253.value_kind" kind
static const char metadata[] =
    "\202\255amdhsa.target\272amdgcn-amd-amdhsa--gfx1100\256amdhsa.kernels\221\211"
    "\245.name\250_Z4tilei\247.symbol\244k.kd\257.wavefront_size\040\253.vgpr_count\011\253.sgpr_count\014"
    "\265.kernarg_segment_size\100\264.reqd_workgroup_size\223\010\004\001\247.future\201\001\220\245."
    "args\223" ARGUMENT("\000", "\004", "\250by_value") ARGUMENT("\010", "\010", "\255global_buffer")
        ARGUMENT("\020", "\004", "\267hidden_dynamic_lds_size");

static struct image {
    Elf64_Ehdr header;
    Elf64_Nhdr note;
    char owner[8], metadata[(sizeof metadata + 3) / 4 * 4], names[8];
    uint32_t descriptor[16];
    Elf64_Sym symbols[2];
    Elf64_Shdr sections[5];
} image;

#define SECTION(type, field, ...) \
    { .sh_type = (type), .sh_offset = offsetof(struct image, field), .sh_size = sizeof image.field, __VA_ARGS__ }

/* It is stripped, so it has only dynamic symbols. */
static void make_image(void) {
    image = (struct image){.header = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT, 64, 3},
                                      .e_machine = EM_AMDGPU,
                                      .e_shoff = offsetof(struct image, sections),
                                      .e_shentsize = sizeof(Elf64_Shdr),
                                      .e_shnum = 5,
                                      .e_shstrndx = 1},
                           .note = {7, sizeof metadata - 1, 32},
                           .owner = "AMDGPU",
                           .names = "\0k.kd",
                           .descriptor = {[0] = 512, [12] = 1 << 29 | 1},
                           .symbols = {{0}, {.st_name = 1, .st_info = STT_OBJECT, .st_shndx = 2, .st_value = 0x1000}},
                           .sections = {{0},
                                        SECTION(SHT_STRTAB, names, .sh_link = 0),
                                        SECTION(SHT_PROGBITS, descriptor, .sh_addr = 0x1000),
                                        SECTION(SHT_DYNSYM, symbols, .sh_link = 1),
                                        SECTION(SHT_NOTE, note, .sh_link = 0)}};
    image.sections[4].sh_size += sizeof image.owner + sizeof image.metadata;
    memcpy(image.metadata, metadata, sizeof metadata);
}

static gantry_arena arena;
static gantry_program_facts facts;

static gantry_status read_image(void) {
    gantry_arena_free(&arena);
    return gantry_code_object_read(&(gantry_source){"k.co", (char *)&image, .size = sizeof image}, &arena, &facts);
}

TEST(a_kernels_facts) {
    make_image();
    EXPECT_OK(read_image());
    const gantry_kernel_facts *kernel = facts.kernels;
    EXPECT_TEXT(facts.target, "gfx1100");
    EXPECT_TEXT(kernel->name, "tile");
    EXPECT(facts.kernel_count == 1 && kernel->parameter_count == 2 && kernel->argument_bytes == 64);
    EXPECT(kernel->parameters[1].offset == 8 && kernel->parameters[1].type == GANTRY_TYPE_POINTER);
    EXPECT(kernel->registers == 9 && kernel->scalar_registers == 12 && kernel->sub_group_size == 32);
    EXPECT(kernel->static_local_bytes == 512 && !kernel->keeps_to_part && kernel->uses_scratch == GANTRY_FACT_YES);
    EXPECT(kernel->required_group_size[0] == 8 && kernel->required_group_size[1] == 4);
}

TEST(the_descriptors_claims_count) {
    make_image();
    image.descriptor[12] = 3 << 6 | 15;
    EXPECT_OK(read_image());
    EXPECT(facts.kernels->registers == 121 && facts.kernels->scalar_registers == 25 && facts.kernels->keeps_to_part);
}

#define EXPECT_REFUSED(change, ...) (make_image(), change, EXPECT_ERROR(read_image(), __VA_ARGS__))
#define VALUE_OF(key) ((char *)memmem(image.metadata, sizeof metadata, key, strlen(key)))[strlen(key)]

TEST(each_fault_is_named) {
    EXPECT_REFUSED(image.header.e_ident[EI_ABIVERSION] = 0, "unsupported", "version 2");
    EXPECT_REFUSED(image.header.e_ident[EI_ABIVERSION] = 5, "unsupported", "version 7");
    EXPECT_REFUSED(image.header.e_ident[EI_OSABI] = 65, "invalid_program", "HSA");
    EXPECT_REFUSED(image.note.n_type = 1, "invalid_program", "no metadata");
    EXPECT_REFUSED(image.note.n_descsz = UINT32_MAX, "invalid_program", "cut short");
    EXPECT_REFUSED(image.note.n_descsz--, "invalid_program", "malformed");
    EXPECT_REFUSED(image.symbols[1].st_value++, "invalid_program", "outside its section");
    EXPECT_REFUSED(image.symbols[1].st_name++, "invalid_program", "no descriptor");
    EXPECT_REFUSED(VALUE_OF(".size") = 9, "invalid_program", "overlap");
    EXPECT_REFUSED(VALUE_OF(".kernarg_segment_size") = 19, "invalid_program", "past their end");
    EXPECT_REFUSED(VALUE_OF(".wavefront_size") = 0, "invalid_program", "32 or 64");
}

TEST(version_3_has_its_processor_in_the_header) {
    make_image();
    image.header.e_ident[EI_ABIVERSION] = 1;
    image.header.e_flags = 0x36;
    VALUE_OF("amdhsa.targe") = '_';
    EXPECT_OK(read_image());
    EXPECT_TEXT(facts.target, "gfx1030");
}

TEST(a_profile_plans_only_its_own_gpus_code) {
    gantry_device *device;
    gantry_program *program;
    make_image();
    EXPECT_OK(gantry_device_open("cpu:mi300x", &device));
    EXPECT_ERROR(gantry_program_create(device, "k.co", &image, sizeof image, NULL, &program), "unsupported",
                 "is for gfx1100, but cpu:mi300x stands for gfx942");
    memcpy(&VALUE_OF("hsa--"), "gfx942", sizeof "gfx942");
    EXPECT_OK(gantry_program_create(device, "k.co", &image, sizeof image, NULL, &program));
    gantry_program_release(program);
    gantry_device_release(device);
}

/* Any version can come of damage. */
static gantry_status read_damaged(const gantry_source *source, gantry_arena *into, gantry_program_facts *read) {
    gantry_status status = gantry_code_object_read(source, into, read);
    return status == GANTRY_ERROR_UNSUPPORTED ? GANTRY_FAIL(INVALID_PROGRAM, "damaged") : status;
}

TEST(damage_is_refused) {
    make_image();
    EXPECT_EQUAL(damage_truncate(read_damaged, (char *)&image, sizeof image), 0);
    EXPECT(damage_mutate(read_damaged, (char *)&image, sizeof image, 20000) < 20000);
}
