#include "dataset/shared_points.h"

#include "dataset/key_table.h"
#include "dataset/meshes.h"
#include "dataset/ranks.h"
#include "mesh/cells.h"

#include <math.h>
#include <string.h>

typedef struct place {
    ften_point_position position;
    int64_t domain;
} place;

/* All claims on one place go to one rank, which the place's hash picks. */
typedef struct claim {
    place where;
    int piece;
    int point; /* -1 on a fringe */
    int is_ghost;
    int next; /* at that rank: the next claim on the place, or -1 */
} claim;

typedef struct matcher {
    ften_execution *execution;
    const ften_dataset_layout *layout;
    const ften_mesh_part *parts;
    bool on_fringes;
    const ften_bounds *sought; /* by place in the layout: around the points to be matched */
    ften_box_tree tree;        /* of those */
    ften_list *outboxes;
} matcher;

static const ften_bounds nowhere = {{INFINITY, INFINITY, INFINITY},
                                    {-INFINITY, -INFINITY, -INFINITY}};

bool ften_is_mesh_part(const ften_dataset_layout *layout, const ften_placed_piece *piece)
{
    return piece->mesh.kind == FTEN_MESH_UNSTRUCTURED && piece->is_active &&
           layout->domains[piece->domain].active_count > 1;
}

bool ften_has_mesh_parts(const ften_dataset_layout *layout)
{
    for (int i = 0; i < layout->piece_count; i++)
        if (ften_is_mesh_part(layout, &layout->pieces[i]))
            return true;
    return false;
}

ften_status ften_open_mesh_parts(ften_execution *execution, const ften_dataset_layout *layout,
                                 ften_mesh_part **parts)
{
    FTEN_TAKE(execution, *parts, execution->dataset->piece_count);
    for (int i = 0; i < execution->dataset->piece_count; i++) {
        const ften_placed_piece *piece = &layout->pieces[layout->first_local + i];
        if (!ften_is_mesh_part(layout, piece) || !piece->mesh.cell_count)
            continue;
        ften_mesh_data data;
        FTEN_TRY(ften_borrow_mesh(execution, i, &data));
        FTEN_TRY(ften_open_mesh_of(execution, &data, layout->meshes, &(*parts)[i].mesh));
        for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++)
            FTEN_TRY(ften_borrow_ghost_flags(execution, i, each, &(*parts)[i].flags[each]));
    }
    return FTEN_OK;
}

static ften_fingerprint fingerprint_of(const ften_mesh_part *part, int domain)
{
    const ften_open_mesh *mesh = part->mesh;
    ften_fingerprint whole = mesh->cache ? mesh->fingerprint : ften_mesh_fingerprint(mesh);
    for (int i = 0; i < 2; i++)
        ften_fingerprint_add(&whole, part->flags[i], part->flags[i] ? mesh->counts[i] : 0,
                             mesh->threads);
    ften_fingerprint_add(&whole, &domain, sizeof domain, 1);
    return whole;
}

ften_status ften_find_part_products(ften_execution *execution, const ften_dataset_layout *layout,
                                    ften_mesh_part *parts, ften_product_maker *make, int option,
                                    bool *are_kept)
{
    int count = execution->dataset->piece_count;
    ften_fingerprint *mine, whole = {{(uint64_t)option, (uint64_t)option}};
    FTEN_TAKE(execution, mine, count);
    for (int i = 0; i < count; i++)
        if (parts[i].mesh)
            mine[i] = fingerprint_of(&parts[i], layout->pieces[layout->first_local + i].domain);
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, mine, count, sizeof *mine, &all));
    ften_fingerprint_add(&whole, all.items, all.count * (int64_t)sizeof *mine, 1);
    int64_t is_missing = 0;
    for (int i = 0; i < count; i++) {
        if (!parts[i].mesh)
            continue;
        const void *kept;
        parts[i].variant = whole;
        ften_fingerprint_add(&parts[i].variant, &(int){layout->first_local + i}, sizeof(int), 1);
        FTEN_TRY(ften_mesh_kept_product(parts[i].mesh, make, parts[i].variant, &kept,
                                        &execution->error));
        is_missing |= !kept;
    }
    FTEN_TRY(ften_ranks_max(execution, &is_missing));
    *are_kept = !is_missing;
    return FTEN_OK;
}

ften_point_position ften_position_of_point(const ften_open_mesh *mesh, int64_t point)
{
    ften_vec at = ften_position(mesh, point);
    /* Both zeros must have the same bits. */
    return (ften_point_position){{at.x + 0.0, at.y + 0.0, at.z + 0.0}};
}

static ften_bounds bounds_at(ften_point_position position)
{
    const double *at = position.at;
    return (ften_bounds){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
}

static ften_bounds bounds_of_part(const ften_mesh_part *part, bool of_fringe)
{
    ften_bounds bounds = nowhere;
    int64_t count = of_fringe    ? part->fringe.count
                    : part->mesh ? part->mesh->data.mesh.point_count
                                 : 0;
    for (int64_t i = 0; i < count; i++) {
        ften_bounds point = bounds_at(of_fringe ? ((ften_point_position *)part->fringe.items)[i]
                                                : ften_position_of_point(part->mesh, i));
        bounds = ften_bounds_join(bounds, &point);
    }
    return bounds;
}

static ften_status find_sought_bounds(matcher *self)
{
    ften_execution *execution = self->execution;
    ften_bounds *mine;
    FTEN_TAKE(execution, mine, execution->dataset->piece_count);
    for (int i = 0; i < execution->dataset->piece_count; i++)
        mine[i] = bounds_of_part(&self->parts[i], self->on_fringes);
    ften_list all;
    FTEN_TRY(
        ften_ranks_gather(execution, mine, execution->dataset->piece_count, sizeof *mine, &all));
    self->sought = all.items;
    ften_box_entry *entries;
    FTEN_TAKE(execution, entries, all.count);
    int count = 0;
    for (int i = 0; i < all.count; i++)
        if (self->sought[i].low[0] <= self->sought[i].high[0])
            entries[count++] = (ften_box_entry){.bounds = self->sought[i], .number = i};
    return ften_box_tree_build(entries, count, &execution->arena, &self->tree)
               ? FTEN_OK
               : ften_fail_memory(&execution->error);
}

static ften_status post(const matcher *self, int piece, ften_point_position position, int point,
                        bool is_ghost)
{
    claim made = {{position, self->layout->pieces[piece].domain}, piece, point, is_ghost, -1};
    uint64_t rank = (ften_hash_key(&made.where, sizeof made.where) >> 40) %
                    (uint64_t)self->execution->rank_count;
    return FTEN_APPEND(self->execution, &self->outboxes[rank], made);
}

/* Claims the points of lines, surfaces and solids that lie where another piece seeks any. */
static ften_status claim_points(const matcher *self, int index, const ften_mesh_part *part)
{
    const ften_dataset_layout *layout = self->layout;
    ften_bounds own = self->on_fringes ? bounds_of_part(part, false) : self->sought[index];
    int found = ften_box_tree_find(&self->tree, &own, layout->found);
    int neighbour_count = 0;
    for (int i = 0; i < found; i++)
        if (layout->found[i] != index &&
            layout->pieces[layout->found[i]].domain == layout->pieces[index].domain)
            layout->found[neighbour_count++] = layout->found[i];
    if (!neighbour_count)
        return FTEN_OK;

    const ften_mesh *mesh = &part->mesh->data.mesh;
    bool *is_joined;
    FTEN_TAKE(self->execution, is_joined, mesh->point_count);
    for (int64_t number = 0; number < mesh->cell_count; number++) {
        ften_cell cell;
        ften_get_cell(part->mesh, number, &cell);
        for (int64_t i = 0; i < cell.points.count && cell.traits->dimension > 0; i++)
            is_joined[ften_index(cell.points, i)] = true;
    }
    const uint8_t *flags = part->flags[FTEN_POINT_DATA];
    for (int point = 0; point < mesh->point_count; point++) {
        ften_point_position position = ften_position_of_point(part->mesh, point);
        ften_bounds here = bounds_at(position);
        int i = 0;
        while (i < neighbour_count && !ften_bounds_meet(&here, &self->sought[layout->found[i]]))
            i++;
        if (is_joined[point] && i < neighbour_count)
            FTEN_TRY(
                post(self, index, position, point, flags && flags[point] & FTEN_GHOST_DUPLICATE));
    }
    return FTEN_OK;
}

/* Tells each claimant of a place who else is there. A piece's own word that it has only a ghost
 * counts first, and then the order of the pieces. */
static ften_status answer(const matcher *self, const claim *claims, int first)
{
    const claim *owner = &claims[first];
    for (int i = first; i >= 0; i = claims[i].next)
        if (claims[i].is_ghost != owner->is_ghost ? owner->is_ghost
                                                  : claims[i].piece < owner->piece)
            owner = &claims[i];
    for (int i = first; i >= 0; i = claims[i].next) {
        for (int j = first; j >= 0 && claims[i].point >= 0; j = claims[j].next) {
            if (claims[j].piece == claims[i].piece || (claims[j].point < 0) != self->on_fringes)
                continue;
            ften_point_match match = {claims[i].piece, claims[i].point, claims[j].piece,
                                      claims[i].piece == owner->piece &&
                                          claims[i].is_ghost == owner->is_ghost};
            FTEN_TRY(FTEN_APPEND(self->execution,
                                 &self->outboxes[self->layout->pieces[match.piece].rank], match));
        }
    }
    return FTEN_OK;
}

static ften_status answer_claims(matcher *self, claim *claims, int count)
{
    ften_key_table places = {.key_size = sizeof(place)};
    for (int i = 0; i < count; i++) {
        int first = i;
        FTEN_TRY(ften_key_table_add(self->execution, &places, &claims[i].where, &first));
        if (first != i) {
            claims[i].next = claims[first].next;
            claims[first].next = i;
        }
    }
    FTEN_TAKE(self->execution, self->outboxes, self->execution->rank_count);
    for (int i = 0; i < places.numbers.count; i++)
        FTEN_TRY(answer(self, claims, ((int *)places.numbers.items)[i]));
    return FTEN_OK;
}

ften_status ften_match_points(ften_execution *execution, const ften_dataset_layout *layout,
                              const ften_mesh_part *parts, bool on_fringes, ften_list *matches)
{
    matcher self = {execution, layout, parts, on_fringes, .sought = NULL};
    FTEN_TRY(find_sought_bounds(&self));
    FTEN_TAKE(execution, self.outboxes, execution->rank_count);
    for (int i = 0; i < execution->dataset->piece_count; i++) {
        int index = layout->first_local + i;
        if (parts[i].mesh)
            FTEN_TRY(claim_points(&self, index, &parts[i]));
        for (int j = 0; on_fringes && j < parts[i].fringe.count; j++)
            FTEN_TRY(
                post(&self, index, ((ften_point_position *)parts[i].fringe.items)[j], -1, true));
    }
    ften_list claims;
    FTEN_TRY(ften_ranks_deliver(execution, self.outboxes, sizeof(claim), &claims));
    FTEN_TRY(answer_claims(&self, claims.items, claims.count));
    return ften_ranks_deliver(execution, self.outboxes, sizeof(ften_point_match), matches);
}

typedef struct flagging {
    const uint8_t *flags; /* the piece's own, or null */
    ften_list matches;
} flagging;

static ften_status make_flags(ften_open_mesh *mesh, const void *request, ften_product *product,
                              ften_error *error)
{
    const flagging *from = request;
    int64_t count = mesh->counts[FTEN_POINT_DATA];
    uint8_t *flags = ften_product_allocate(product, count, 1, error);
    if (!flags)
        return FTEN_NO_MEMORY;
    for (int64_t point = 0; point < count; point++)
        flags[point] = from->flags ? from->flags[point] : 0;
    FTEN_FOR_EACH (const ften_point_match, match, from->matches) {
        flags[match->point] &= (uint8_t)~FTEN_GHOST_DUPLICATE;
        flags[match->point] |= match->is_owner ? 0 : FTEN_GHOST_DUPLICATE;
    }
    return FTEN_OK;
}

ften_status ften_flag_shared_points(ften_execution *execution, const ften_dataset_layout *layout)
{
    if (!ften_has_mesh_parts(layout))
        return FTEN_OK;
    ften_mesh_part *parts;
    flagging *requests;
    ften_list matches = {0};
    bool are_kept;
    FTEN_TRY(ften_open_mesh_parts(execution, layout, &parts));
    FTEN_TRY(ften_find_part_products(execution, layout, parts, make_flags, 0, &are_kept));
    if (!are_kept)
        FTEN_TRY(ften_match_points(execution, layout, parts, false, &matches));
    FTEN_TAKE(execution, requests, execution->dataset->piece_count);
    FTEN_FOR_EACH (const ften_point_match, match, matches)
        FTEN_TRY(
            FTEN_APPEND(execution, &requests[match->piece - layout->first_local].matches, *match));
    for (int i = 0; i < execution->dataset->piece_count; i++) {
        const void *flags = NULL;
        requests[i].flags = parts[i].flags[FTEN_POINT_DATA];
        if (parts[i].mesh)
            FTEN_TRY(ften_mesh_product(parts[i].mesh, make_flags, &requests[i], parts[i].variant,
                                       &flags, &execution->error));
        layout->point_flags[i] = flags;
    }
    return FTEN_OK;
}
