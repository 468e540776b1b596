#include "statistics/selection.h"

#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "support/arena.h"
#include "support/error.h"
#include "support/threads.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_DIGIT_BITS = 16,
    SIEVE_SIZE = 1 << FIRST_DIGIT_BITS,
    SAMPLES_PER_COPY = 16, /* at most one in so many is copied out */
    SAMPLES_PER_THREAD = 65536
};

/* A value that is sought. */
typedef struct target {
    int64_t place;   /* among the values that have its prefix */
    uint64_t prefix; /* its known digits; all of its ordinal once it is found */
    bool is_found;
} target;

typedef struct search {
    const ften_selection *selection;
    ften_sample_set samples;
    ften_arena arena;
    target *targets;
    int target_count;
    uint64_t *prefixes; /* of those not found, ascending */
    int prefix_count;
    uint8_t *sieve;   /* by a prefix's last digits, whether one has them */
    int unknown_bits; /* below the prefixes */
    int digit_bits;
    /* For each thread: the counts, by prefix and digit, then each prefix's extremes. */
    uint64_t *tallies;
    uint64_t *copies; /* null, or all of this rank's ordinals that still matter */
    _Atomic int64_t copy_count;
    bool is_copying;
} search;

static double value_of(uint64_t ordinal)
{
    uint64_t bits = ordinal >> 63 ? ordinal << 1 >> 1 : ~ordinal;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int64_t counter_count(const search *self)
{
    return (int64_t)self->prefix_count << self->digit_bits;
}

static uint64_t *tallies_of(const search *self, int thread)
{
    return self->tallies + thread * (counter_count(self) + 2 * (int64_t)self->prefix_count + 16);
}

/* Where it is listed, or -1. */
static int find_prefix(const search *self, uint64_t prefix)
{
    int at = 0;
    for (int left = self->prefix_count; left > 1; left -= left / 2)
        at += self->prefixes[at + left / 2] <= prefix ? left / 2 : 0;
    return self->prefixes[at] == prefix ? at : -1;
}

/* Ordinals come in whole lookaheads, filled up with that of no sample. */
static int padded(int count)
{
    return (count + FTEN_LOOKAHEAD_LENGTH - 1) / FTEN_LOOKAHEAD_LENGTH * FTEN_LOOKAHEAD_LENGTH;
}

/* Counts those of a block that have a wanted prefix, lists them, and returns how many. */
static int count_wanted(const search *self, const uint64_t *ordinals, int count,
                        ften_lookahead ahead, int thread, uint64_t *wanted)
{
    uint64_t *counters = tallies_of(self, thread);
    uint64_t *extremes = counters + counter_count(self);
    int shift = self->unknown_bits;
    const uint8_t *sieve = self->sieve;
    int64_t passed = 0;
    for (int i = 0; i < count; i += FTEN_LOOKAHEAD_LENGTH) {
        ften_fetch_ahead(&ahead);
#pragma GCC unroll 8
        for (int n = 0; n < FTEN_LOOKAHEAD_LENGTH; n++) {
            uint64_t ordinal = ordinals[i + n];
            wanted[passed] = ordinal;
            passed += sieve[(ordinal >> shift) % SIEVE_SIZE];
        }
    }
    int kept = 0;
    for (int i = 0; i < passed; i++) {
        uint64_t ordinal = wanted[i];
        int64_t at = find_prefix(self, ordinal >> shift);
        if (at < 0)
            continue;
        uint64_t digit = ordinal << (64 - shift) >> (64 - self->digit_bits);
        counters[(uint64_t)at << self->digit_bits | digit]++;
        if (~ordinal > extremes[2 * at])
            extremes[2 * at] = ~ordinal;
        if (ordinal > extremes[2 * at + 1])
            extremes[2 * at + 1] = ordinal;
        wanted[kept++] = ordinal;
    }
    return kept;
}

static void count_block(void *context, const ften_sample_block *block, int part, int thread)
{
    (void)part;
    search *self = context;
    double values[FTEN_BLOCK_LENGTH], weights[FTEN_BLOCK_LENGTH];
    uint64_t ordinals[FTEN_BLOCK_LENGTH];
    int count = block->length;
    ften_best_statistics_loops()->make_ordinals(
        ften_read_block(block, self->selection->column, values),
        ften_read_weights(block, false, weights), count, ordinals);
    for (int i = count; i < padded(count); i++)
        ordinals[i] = UINT64_MAX;
    ften_lookahead ahead = ften_look_ahead(block, self->selection->column);
    if (self->unknown_bits == 64) {
        uint64_t *counters = tallies_of(self, thread);
        for (int i = 0; i < padded(count); i += FTEN_LOOKAHEAD_LENGTH) {
            ften_fetch_ahead(&ahead);
#pragma GCC unroll 8
            for (int n = 0; n < FTEN_LOOKAHEAD_LENGTH; n++)
                counters[ordinals[i + n] >> (64 - FIRST_DIGIT_BITS)]++;
        }
        return;
    }
    uint64_t wanted[FTEN_BLOCK_LENGTH];
    int kept = count_wanted(self, ordinals, count, ahead, thread, wanted);
    if (self->is_copying && kept)
        memcpy(self->copies + atomic_fetch_add(&self->copy_count, kept), wanted,
               (size_t)kept * sizeof *ordinals);
}

/* Leaves this rank's counts in the tallies of thread 0. */
static void count_digits(search *self)
{
    if (self->copies && !self->is_copying) {
        int64_t kept = 0;
        for (int i = 0; i < FTEN_LOOKAHEAD_LENGTH; i++)
            self->copies[self->copy_count + i] = UINT64_MAX;
        for (int64_t at = 0; at < self->copy_count; at += FTEN_BLOCK_LENGTH)
            kept += count_wanted(self, self->copies + at,
                                 (int)ften_min(FTEN_BLOCK_LENGTH, self->copy_count - at),
                                 (ften_lookahead){0}, 0, self->copies + kept);
        self->copy_count = kept;
        return;
    }
    ften_visit_blocks(&self->samples, 0, count_block, self);
    self->is_copying = false;
    uint64_t *totals = tallies_of(self, 0);
    int64_t counters = counter_count(self);
    for (int thread = 1; thread < self->samples.threads; thread++) {
        const uint64_t *part = tallies_of(self, thread);
        for (int64_t i = 0; i < counters; i++)
            totals[i] += part[i];
        for (int64_t i = counters; i < counters + 2 * (int64_t)self->prefix_count; i++)
            totals[i] = part[i] > totals[i] ? part[i] : totals[i];
    }
}

/* The counts of all ranks, two to a pair; then for each prefix the least value, and the greatest
 * negated. */
static ften_status count_on_all_ranks(search *self, ften_pair **totals, ften_error *error)
{
    int64_t halves = counter_count(self) / 2;
    int64_t extremes = 2 * (int64_t)self->prefix_count;
    int64_t words = (counter_count(self) + extremes + 16) * self->samples.threads;
    self->tallies = FTEN_NEW(&self->arena, uint64_t, words);
    ften_pair *pairs = *totals = FTEN_NEW(&self->arena, ften_pair, halves + extremes);
    if (!self->tallies || !pairs)
        return ften_fail_memory(error);
    count_digits(self);
    for (int64_t i = 0; i < halves; i++)
        pairs[i] = (ften_pair){(double)self->tallies[2 * i], (double)self->tallies[2 * i + 1]};
    for (int64_t i = 0; i < extremes; i++) {
        uint64_t word = self->tallies[2 * halves + i];
        pairs[halves + i].second = !word ? INFINITY : i % 2 ? -value_of(word) : value_of(~word);
    }
    const ften_selection *selection = self->selection;
    FTEN_TRY(selection->merge(selection->context, pairs, halves, false));
    return selection->merge(selection->context, pairs + halves, extremes, true);
}

static int64_t count_at(const ften_pair *totals, int64_t index)
{
    return (int64_t)(index % 2 ? totals[index / 2].second : totals[index / 2].first);
}

static int compare_words(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void learn_digit(const search *self, const ften_pair *totals, target *sought)
{
    int64_t at = find_prefix(self, sought->prefix);
    const ften_pair *extremes = totals + counter_count(self) / 2 + 2 * at;
    if (extremes[0].second == -extremes[1].second && self->unknown_bits < 64) {
        ften_best_statistics_loops()->make_ordinals(&extremes->second, NULL, 1, &sought->prefix);
        sought->is_found = true;
        return;
    }
    int64_t first = at << self->digit_bits;
    int64_t digit = 0;
    while (sought->place >= count_at(totals, first + digit))
        sought->place -= count_at(totals, first + digit++);
    sought->prefix = sought->prefix << self->digit_bits | (uint64_t)digit;
    sought->is_found = self->unknown_bits == self->digit_bits;
}

/* Lists the prefixes for the next round, and returns how many values of this rank have them. */
static int64_t narrow(search *self, const ften_pair *totals, uint64_t *next)
{
    int count = 0;
    for (int i = 0; i < self->target_count; i++) {
        if (!self->targets[i].is_found)
            learn_digit(self, totals, &self->targets[i]);
        if (!self->targets[i].is_found)
            next[count++] = self->targets[i].prefix;
    }
    qsort(next, (size_t)count, sizeof *next, compare_words);
    memset(self->sieve, 0, SIEVE_SIZE);
    int64_t candidates = 0;
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        if (distinct && next[i] == next[distinct - 1])
            continue;
        uint64_t at = (uint64_t)find_prefix(self, next[i] >> self->digit_bits);
        candidates +=
            (int64_t)self->tallies[at << self->digit_bits | next[i] % (1U << self->digit_bits)];
        self->sieve[next[i] % SIEVE_SIZE] = 1;
        next[distinct++] = next[i];
    }
    memcpy(self->prefixes, next, (size_t)distinct * sizeof *next);
    self->prefix_count = distinct;
    self->unknown_bits -= self->digit_bits;
    self->digit_bits = (int)ften_min(self->unknown_bits, distinct > 16 ? 8 : 12);
    return candidates;
}

static double interpolate(double low, double high, double share)
{
    if (share == 0 || low == high)
        return low;
    double gap = high - low;
    return !isfinite(gap) ? low * (1 - share) + high * share
           : share < 0.5  ? low + gap * share
                          : high - gap * (1 - share);
}

static ften_status run_search(search *self, const double *percents, double *results,
                              ften_error *error)
{
    self->targets = FTEN_NEW(&self->arena, target, self->target_count);
    self->prefixes = FTEN_NEW(&self->arena, uint64_t, 2 * self->target_count);
    self->sieve = FTEN_NEW(&self->arena, uint8_t, SIEVE_SIZE);
    if (!self->targets || !self->prefixes || !self->sieve)
        return ften_fail_memory(error);
    ften_pair *totals;
    FTEN_TRY(count_on_all_ranks(self, &totals, error));
    int64_t count = 0;
    for (int digit = 0; digit < SIEVE_SIZE - 1; digit++) /* the last is of those left out */
        count += count_at(totals, digit);
    for (int i = 0; i < self->target_count; i++) {
        double place = (double)(count - 1) * (percents[i / 2] / 100);
        self->targets[i].place = (int64_t)(i % 2 ? ceil(place) : floor(place));
        results[i / 2] = count ? place - floor(place) : NAN;
    }
    if (!count)
        return FTEN_OK;
    int64_t most_copies = ften_sample_set_size(&self->samples) / SAMPLES_PER_COPY;
    for (;;) {
        int64_t candidates = narrow(self, totals, self->prefixes + self->target_count);
        if (!self->prefix_count)
            break;
        if (!self->copies && candidates <= most_copies) {
            void *copies;
            FTEN_TRY(ften_host_allocate(candidates + FTEN_LOOKAHEAD_LENGTH, sizeof *self->copies,
                                        &copies, error));
            self->copies = copies;
            self->is_copying = true;
        }
        FTEN_TRY(count_on_all_ranks(self, &totals, error));
    }
    for (int i = 0; i < self->target_count; i += 2)
        results[i / 2] = interpolate(value_of(self->targets[i].prefix),
                                     value_of(self->targets[i + 1].prefix), results[i / 2]);
    return FTEN_OK;
}

ften_status ften_select_percentiles(const ften_selection *selection, const double *percents,
                                    int count, double *results, ften_error *error)
{
    search self = {.selection = selection,
                   .samples = *selection->samples,
                   .target_count = 2 * count, /* the values on both sides of each */
                   .prefix_count = 1,
                   .unknown_bits = 64,
                   .digit_bits = FIRST_DIGIT_BITS};
    self.samples.threads = (int)ften_clamp(ften_sample_set_size(&self.samples) / SAMPLES_PER_THREAD,
                                           1, self.samples.threads);
    ften_status status = run_search(&self, percents, results, error);
    ften_host_free(self.copies);
    ften_arena_release(&self.arena);
    return status;
}
