/* On every structured mesh the GPU gives the interpreter's bits, for the whole and for a piece. */
#include "fieldtensor/memory.h"
#include "harness.h"
#include "structured.h"

int main(void)
{
    const ften_run_options on_gpu = {.device = "cuda"};
    printf("on %s\n", device_name());
    for (int i = 0; i < structured_case_count; i++) {
        const structured *mesh = &structured_cases[i];
        /* Short, since the real compiler builds these kernels too. */
        const char *text = mesh->kind == FTEN_MESH_RECTILINEAR && !mesh->order
                               ? "{ddy(f), sample(f, U)}"
                           : mesh->has_invalid || mesh->order ? "ddy(f) + ddx(f)"
                                                              : "laplacian(f)";
        ften_extent wanted = structured_whole(mesh);
        structured_result expected = structured_run(
            mesh, text, wanted,
            (ften_run_options){.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER});
        if (i % 2)
            wanted.bounds[0] = wanted.bounds[1];
        structured_result got = structured_run(mesh, text, wanted, on_gpu);
        printf("case %d %s\n", i, got.error.message);
        CHECK(got.report.engine == FTEN_ENGINE_CUDA);
        CHECK(structured_agree(mesh, &expected, &got, wanted));
        ften_host_free(expected.values);
        ften_host_free(got.values);
    }
    return failures != 0;
}
