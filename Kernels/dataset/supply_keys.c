#include "dataset/supply_keys.h"

#include "dataset/key_table.h"
#include "support/hash.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return ften_hash_key((uint64_t[]){hash, word}, 2 * sizeof word);
}

/* `formulas` has those of the earlier supplies. */
static uint64_t hash_field(const ften_program *program, const uint64_t *formulas, int field)
{
    if (field >= program->first_supply)
        return formulas[field - program->first_supply];
    const ften_field_type *type = &program->fields[field];
    return mix(ften_hash_bytes(FTEN_HASH_START, type->name, strlen(type->name)), type->role);
}

static ften_status hash_results(ften_execution *execution, const ften_program *part,
                                const uint64_t *formulas, uint64_t *hash)
{
    uint64_t *hashes;
    FTEN_TAKE(execution, hashes, part->graph.count);
    for (ften_value value = 0; value < part->graph.count; value++) {
        const ften_node *node = &part->graph.nodes[value];
        uint64_t own = mix(ften_hash_key(&node->constant, sizeof node->constant), node->kind);
        if (node->kind == FTEN_NODE_FIELD || node->kind == FTEN_NODE_UNIFORM_FIELD)
            own = mix(mix(own, hash_field(part, formulas, node->field.index)),
                      (uint64_t)node->field.component);
        else
            own = mix(own, ften_hash_key(node->words, sizeof node->words));
        for (int i = 0; i < 4; i++)
            own = mix(own, node->operands[i] == FTEN_NO_VALUE ? 0 : hashes[node->operands[i]]);
        hashes[value] =
            mix(own, node->varies || node->kind == FTEN_NODE_REDUCTION ? node->space : 0);
    }
    for (int i = 0; i < part->result_count; i++)
        *hash = mix(*hash, hashes[part->results[i].value]);
    return FTEN_OK;
}

ften_status ften_hash_formulas(ften_execution *execution, const ften_program *program,
                               uint64_t *formulas)
{
    for (int index = 0; index < program->supply_count; index++) {
        const ften_supply *supply = &program->supplies[index];
        uint64_t hash = mix(mix((uint64_t)supply->kind, supply->space), program->real);
        hash = mix(hash,
                   ften_hash_key(supply->options, (size_t)supply->option_count * sizeof(double)));
        for (int i = 0; i < supply->argument_count; i++) {
            const ften_argument *argument = &supply->arguments[i];
            hash = mix(mix(hash, (uint64_t)argument->components),
                       argument->field < 0 ? 0 : hash_field(program, formulas, argument->field));
        }
        if (supply->program)
            FTEN_TRY(hash_results(execution, supply->program, formulas, &hash));
        formulas[index] = hash;
    }
    return FTEN_OK;
}

ften_status ften_find_supply_keys(const ften_frame *frame, uint64_t **keys)
{
    const ften_calculation *calculation = frame->calculation;
    int count = frame->needs.supply_count;
    uint64_t settings = ften_hash_bytes(calculation->ignore_patches, calculation->options.borders,
                                        sizeof calculation->options.borders);
    uint64_t *formulas;
    FTEN_TAKE(frame->execution, formulas, count);
    FTEN_TAKE(frame->execution, *keys, count);
    for (int i = 0; i < count; i++)
        (*keys)[i] = mix(mix(settings, (uint64_t)calculation->options.derivative_order),
                         mix((uint64_t)frame->task_count, frame->supplies[i].formula));
    const ften_program *hashed = NULL;
    FTEN_FOR_EACH_TASK (task, frame) {
        if (!ften_has_say(&frame->binding, task->bound))
            continue;
        if (!hashed || task->program != hashed)
            FTEN_TRY(ften_hash_formulas(frame->execution, hashed = task->program, formulas));
        for (int i = 0; i < count; i++) {
            const ften_extent *extent = &task->site.samples[hashed->supplies[i].space].piece.extent;
            uint64_t samples =
                hashed->supplies[i].is_sampled ? ften_hash_key(extent, sizeof *extent) : 0;
            (*keys)[i] =
                mix(mix((*keys)[i], formulas[i]), mix(samples, (uint64_t)task->bound->piece));
        }
    }
    return FTEN_OK;
}
