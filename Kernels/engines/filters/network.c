#include "engines/filters/network.h"

#include "support/sorting_network.h"

#include <string.h>

/* Runs are padded to a power of two with items that are greater than all, and exist only here. */
enum {
    PADDING = -1
};

typedef struct builder {
    ften_network *network;
    int *items; /* which one stands at each place of the padded runs */
} builder;

static void order(void *context, int low, int high)
{
    builder *self = context;
    ften_network *network = self->network;
    if (self->items[high] == PADDING)
        return;
    if (self->items[low] == PADDING) {
        self->items[low] = self->items[high];
        self->items[high] = PADDING;
        return;
    }
    if (network->pairs) {
        network->pairs[network->count][0] = (uint16_t)self->items[low];
        network->pairs[network->count][1] = (uint16_t)self->items[high];
    }
    network->count++;
}

static void list_pairs(builder *self, int run_count, int run_length, int padded)
{
    for (int i = 0; i < run_count * padded; i++)
        self->items[i] = i % padded < run_length ? i / padded * run_length + i % padded : PADDING;
    self->network->count = 0;
    ften_sorting_network(run_count * padded, padded, order, self);
    self->network->middle = self->items[run_count * run_length / 2];
}

bool ften_network_merge(ften_network *network, int run_count, int run_length, ften_arena *arena)
{
    int padded = 1;
    while (padded < run_length)
        padded *= 2;
    *network = (ften_network){0};
    builder self = {network, FTEN_NEW(arena, int, run_count *padded)};
    if (!self.items)
        return false;
    list_pairs(&self, run_count, run_length, padded); /* only to count them */
    network->pairs = ften_arena_allocate(arena, (size_t)network->count + 1, sizeof *network->pairs);
    if (network->pairs)
        list_pairs(&self, run_count, run_length, padded);
    return network->pairs;
}

bool ften_network_median(ften_network *network, int run_count, int run_length, ften_arena *arena)
{
    bool *matters = FTEN_NEW(arena, bool, run_count *run_length);
    if (!matters || !ften_network_merge(network, run_count, run_length, arena))
        return false;
    matters[network->middle] = true;
    int first = network->count;
    for (int i = network->count - 1; i >= 0; i--) {
        const uint16_t *pair = network->pairs[i];
        if (matters[pair[0]] || matters[pair[1]]) {
            matters[pair[0]] = matters[pair[1]] = true;
            memmove(network->pairs[--first], pair, sizeof *network->pairs);
        }
    }
    network->pairs += first;
    network->count -= first;
    return true;
}
