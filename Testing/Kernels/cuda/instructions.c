/* Counts the sm_90 instructions that the real NVRTC makes of some kernels. The stand-in's driver
 * only receives the code; nothing runs.
 *
 *     test_cuda_instructions STAND-IN'S_DRIVER */
#include "harness.h"

#include "engines/cuda/compiler.h"
#include "engines/cuda/driver.h"
#include "tensor/device.h"

#include <dlfcn.h>
#include <elf.h>
#include <string.h>

enum {
    SKIPPED = 77,
    INSTRUCTION_BYTES = 16,
    OPCODE_MASK = 0xFFF,
    PADDING_OPCODE = 0x918
};

static int loaded_instructions;

static int count_instructions(const char *cubin)
{
    const Elf64_Ehdr *file = (const Elf64_Ehdr *)cubin;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(cubin + file->e_shoff);
    int count = 0;
    for (const Elf64_Shdr *section = sections; section < sections + file->e_shnum; section++)
        for (size_t at = 0; section->sh_flags & SHF_EXECINSTR && at < section->sh_size;
             at += INSTRUCTION_BYTES)
            count += (*(const uint16_t *)(cubin + section->sh_offset + at) & OPCODE_MASK) !=
                     PADDING_OPCODE;
    return count;
}

static CUresult count_and_refuse(CUmodule *module, const void *image)
{
    (void)module;
    loaded_instructions = count_instructions(image);
    return CUDA_ERROR_INVALID_IMAGE;
}

static void check_at_most(const char *label, double instructions, int most)
{
    printf("%-32s %5.1f instructions a sample\n", label, instructions);
    CHECK(instructions > 10 && instructions <= most);
}

static void keep_source(void *context, const char *source)
{
    *(char **)context = strdup(source);
}

/* No data is touched, so a cube of any size costs nothing. */
static char *source_on_cube(const char *text, int64_t edge)
{
    static float anywhere[3];
    const ften_field_type types[] = {{.name = "p", .dtype = FTEN_FLOAT32, .components = 1},
                                     {.name = "U", .dtype = FTEN_FLOAT32, .components = 3}};
    ften_view views[4];
    for (int i = 0; i < 4; i++)
        views[i] = (ften_view){.data = anywhere + (i ? i - 1 : 0),
                               .dtype = FTEN_FLOAT32,
                               .shape = {1, {edge * edge * edge}, {i ? 3 : 1}}};
    ften_grid grid = {.whole = {{0, edge - 1, 0, edge - 1, 0, edge - 1}}, .spacing = {1, 2, 3}};
    ften_piece piece = {.grid = &grid,
                        .extent = grid.whole,
                        .fields = (ften_field[]){{.components = views}, {.components = views + 1}},
                        .outputs = (void *[]){anywhere}};
    ften_program *program;
    char *source = NULL;
    ften_run_options options = {.device = "cuda", .show_source = keep_source, .context = &source};
    REQUIRE(ften_program_compile(text, types, LENGTH(types), NULL, &program, NULL) == FTEN_OK);
    ften_status status = ften_program_run(program, &piece, &options, NULL, NULL);
    ften_program_free(program);
    if (status == FTEN_NO_DEVICE) {
        free(source);
        exit(SKIPPED);
    }
    REQUIRE(status == FTEN_DEVICE_FAILED && source);
    return source;
}

static char *source_at_any_size(const char *text)
{
    char *source = source_on_cube(text, 1024), *small = source_on_cube(text, 16);
    CHECK(strcmp(source, small) == 0);
    free(small);
    return source;
}

/* Counts a thread that takes the interior path, with the test that sends it there. */
static void check_interior(const char *text, int most)
{
    static const char other_path[] = "/* near a border */";
    char *source = source_at_any_size(text), *mark = strstr(source, other_path);
    REQUIRE(mark && strstr(source, "FT_EACH_COPY(copy, 4)"));
    memcpy(mark, "return; /*", strlen("return; /*"));
    ften_cubin cubin;
    REQUIRE(ften_cubin_compile(source, 90, 13000, &(ften_progress){0}, &cubin, NULL) == FTEN_OK);
    check_at_most(text, count_instructions(cubin.code) / 4.0, most);
    ften_cubin_release(&cubin);
    free(source);
}

static void check_stack(void)
{
    static float anywhere[4];
    ften_lane lanes[4];
    for (int i = 0; i < LENGTH(lanes); i++) {
        ften_view view = {anywhere + i, FTEN_FLOAT32, {FTEN_CUDA, 0}, {1, {1 << 27}, {1}}};
        lanes[i] = (ften_lane){view, view, {.scale = 2, .center = 1}};
        lanes[i].source.shape.strides[0] = i ? 3 : 1;
    }
    CHECK(ften_cuda_copy(0, &(ften_copy){lanes, LENGTH(lanes), false}, NULL) == FTEN_DEVICE_FAILED);
    check_at_most("four standardised channels", loaded_instructions / 4.0, 52);
}

int main(int count, char **arguments)
{
    REQUIRE(count == 2 && dlopen(arguments[1], RTLD_NOW));
    device_name();
    ften_driver.cuModuleLoadData = count_and_refuse;
    check_interior("laplacian(p)", 40);
    check_interior("q_criterion(U)", 70);
    free(source_at_any_size("mag(U)"));
    check_stack();
    return failures != 0;
}
