/* Where a structured mesh's samples lie, and how much each of them counts. */
#include "ir/grid.h"

#include "ir/metrics.h"

#include <math.h>

ften_value ften_grid_coordinate(ften_stencils *stencils, int world)
{
    ften_graph *graph = &stencils->graph;
    if (stencils->traits.has_no_grid || stencils->traits.is_curvilinear)
        return ften_stencil_column(stencils, FTEN_SOURCE_POSITIONS, world);
    if (!stencils->traits.is_oblique)
        return ften_stencil_axis_load(stencils, FTEN_LOAD_COORDINATE, world);
    ften_triple steps, indices;
    for (int axis = 0; axis < 3; axis++) {
        steps.at[axis] = ften_stencil_number(stencils, FTEN_GEOMETRY_STEP + 3 * axis + world);
        indices.at[axis] = ften_stencil_axis_load(stencils, FTEN_LOAD_INDEX, axis);
    }
    ften_value offset = ften_triple_dot(graph, steps, indices);
    return ften_plus(graph, offset, ften_stencil_number(stencils, FTEN_GEOMETRY_ORIGIN + world));
}

static bool has_extent(const ften_grid_traits *traits, int axis)
{
    return !traits->has_one_sample[axis] || traits->is_one_cell_thick[axis];
}

ften_value ften_grid_spacing(ften_stencils *stencils, int axis)
{
    const ften_grid_traits *traits = &stencils->traits;
    if (traits->is_rectilinear)
        return ften_stencil_axis_load(stencils, FTEN_LOAD_WIDTH, axis);
    if (traits->is_curvilinear && has_extent(traits, axis))
        return ften_triple_length(stencils, ften_local_step(stencils, axis));
    return ften_stencil_number(stencils, FTEN_GEOMETRY_STEP_LENGTH + axis);
}

ften_value ften_grid_integrand(ften_stencils *stencils, ften_value x)
{
    ften_graph *graph = &stencils->graph;
    bool has_sizes = stencils->traits.has_sizes;
    if (has_sizes)
        x = ften_times(graph, x, ften_stencil_column(stencils, FTEN_SOURCE_SIZES, 0));
    for (int axis = 0; axis < 3; axis++) {
        if (has_sizes && stencils->borders[axis] != FTEN_BORDER_PERIODIC)
            continue;
        ften_load_kind kind = has_sizes ? FTEN_LOAD_SEAM_GAIN : FTEN_LOAD_SHARE;
        x = ften_times(graph, x, ften_stencil_axis_load(stencils, kind, axis));
    }
    return x;
}

/* The length or area that the local steps along one or two axes span. */
static ften_value spanned_size(ften_stencils *stencils, unsigned axes)
{
    ften_graph *graph = &stencils->graph;
    if (!stencils->traits.is_curvilinear)
        return ften_stencil_number(stencils, FTEN_GEOMETRY_SPANNED_SIZE + (int)axes);
    ften_triple steps[3];
    int count = 0;
    for (int axis = 0; axis < 3; axis++)
        if (axes >> axis & 1 && has_extent(&stencils->traits, axis))
            steps[count++] = ften_local_step(stencils, axis);
    if (count == 0)
        return ften_graph_constant(graph, 1);
    return ften_triple_length(stencils,
                              count == 1 ? steps[0] : ften_triple_cross(graph, steps[0], steps[1]));
}

ften_value ften_grid_sample_size(ften_stencils *stencils, unsigned axes)
{
    if (axes == FTEN_ALL_AXES && stencils->traits.has_sizes)
        return ften_grid_integrand(stencils, ften_graph_constant(&stencils->graph, 1));
    ften_value size = spanned_size(stencils, axes);
    for (int axis = 0; axis < 3; axis++)
        if (axes >> axis & 1)
            size = ften_times(&stencils->graph, size,
                              ften_stencil_axis_load(stencils, FTEN_LOAD_SHARE, axis));
    return size;
}

ften_value ften_grid_counted(ften_stencils *stencils, ften_value x, unsigned axes)
{
    ften_graph *graph = &stencils->graph;
    for (int axis = 0; axis < 3; axis++) {
        if (!(axes >> axis & 1) || !stencils->traits.repeats_first_plane[axis])
            continue;
        ften_value repeats = ften_stencil_axis_load(stencils, FTEN_LOAD_IS_LAST, axis);
        x = ften_graph_select(graph, repeats, ften_graph_constant(graph, NAN), x);
    }
    return x;
}
