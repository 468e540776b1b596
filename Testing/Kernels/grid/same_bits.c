/* On every structured mesh, results do not depend on the CPU engine or on where pieces are cut. */
#include "cmocka_all.h"
#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "structured.h"

static const ften_run_options interpreted = {.device = "cpu",
                                             .cpu_engine = FTEN_ENGINE_INTERPRETER};

static void check_part(const structured *mesh, const structured_result *whole, ften_extent wanted,
                       ften_run_options options)
{
    structured_result part = structured_run(mesh, structured_program(mesh), wanted, options);
    if (!structured_agree(mesh, whole, &part, wanted))
        fail_msg("case %d differs from x = %d, y = %d, z = %d on: %s",
                 (int)(mesh - structured_cases), (int)wanted.bounds[0], (int)wanted.bounds[2],
                 (int)wanted.bounds[4], part.error.message);
    ften_host_free(part.values);
}

static structured_result run_whole(const structured *mesh)
{
    return structured_run(mesh, structured_program(mesh), structured_whole(mesh), interpreted);
}

TEST(each_plane_alone_has_the_bits_of_the_whole)
{
    for (const structured *mesh = structured_cases; mesh < structured_cases + structured_case_count;
         mesh++) {
        structured_result whole = run_whole(mesh);
        for (int axis = 0; axis < 3; axis++) {
            ften_extent plane = structured_whole(mesh);
            int64_t first = ften_first(&plane, axis);
            for (int64_t index = first; index < first + mesh->size[axis]; index++) {
                ften_set_range(&plane, axis, index, index);
                check_part(mesh, &whole, plane, interpreted);
            }
        }
        ften_host_free(whole.values);
    }
}

/* Every other case, since kernels take long to build. */
TEST(compiled_kernels_have_the_bits_of_the_interpreter)
{
    for (int i = 0; i < structured_case_count; i += 2) {
        const structured *mesh = &structured_cases[i];
        structured_result whole = run_whole(mesh);
        check_part(mesh, &whole, structured_whole(mesh),
                   (ften_run_options){.device = "cpu", .cpu_engine = FTEN_ENGINE_COMPILED});
        ften_host_free(whole.values);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plane_alone_has_the_bits_of_the_whole),
        cmocka_unit_test(compiled_kernels_have_the_bits_of_the_interpreter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
