/* Which runs make up the sample, and the mean and standard error of a difference over them. */
#pragma once

#include "model/table.h"
#include "verdict/stats/builds.h"

typedef struct {
    size_t measured; /* columns */
    int empty;       /* -1 without --minus */
} Observation;

typedef struct {
    const Columns *columns;
    Observation *sides[SIDE_COUNT]; /* by round; when paired, the two line up */
    size_t n[SIDE_COUNT];
    Builds builds[SIDE_COUNT];
    bool paired, sequential, minus;

    /* Each round had a layout of its own, the same for both. `built` is then round 0 as built. */
    bool relinked;
    Observation built[SIDE_COUNT];

    int probe[SIDE_COUNT]; /* the columns of a probe of the first round; both -1 without one */

    /* There is one round, and the calls round gave the very same change in instructions. So the
     * counts of work are measured to have no noise. */
    bool has_calls_round;

    size_t n_units; /* independent draws: the builds if there are several, else the rounds */
} Rounds;

Rounds *rounds_new(const Columns *columns, bool force_paired, GError **error);
void rounds_free(Rounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rounds, rounds_free)

/* Whether there are enough runs to see any noise. */
bool rounds_repeat(const Rounds *rounds);

/* Whether either side has several builds, so that errors are taken over builds. */
bool rounds_have_builds(const Rounds *rounds);

/* Whether there are enough builds to see layout as noise, or relinked rounds. */
bool rounds_sample_layout(const Rounds *rounds);

/* One value for each observation. */
typedef struct {
    double *sides[SIDE_COUNT];
} Series;

Series series_new(const Rounds *rounds);
void series_clear(Series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

/* Both subtract the empty runs. Totals are stored less `origin`, which keeps their differences
 * exact where a double could not hold the totals themselves. */
void series_of_row(Series *series, const Rounds *rounds, const Table *table, size_t row,
                   size_t counter);
void series_of_totals(Series *series, const Rounds *rounds, size_t counter, long double origin);

void series_add(Series *series, const Rounds *rounds, const Series *other, double factor);

typedef struct {
    double before, after, delta;
    double error;   /* the standard error of `delta`; exactly 0 if the runs agree */
    double freedom; /* its degrees of freedom */
} Sample;

Sample series_sample(const Series *series, const Rounds *rounds);

/* Fills in one sample for each row of the table. */
void rounds_sample_rows(const Rounds *rounds, const Table *table, size_t counter, Sample *samples);

/* The mean cost of a row on one side, with nothing subtracted. */
double rounds_gross(const Rounds *rounds, const Table *table, size_t row, Side side,
                    size_t counter);

/* A row, and the total, in the `built` run of one side. */
double rounds_built_row(const Rounds *rounds, const Table *table, size_t row, Side side,
                        size_t counter);
double rounds_built_total(const Rounds *rounds, Side side, size_t counter);

/* The mean total on one side, with the empty runs subtracted or not. */
long double rounds_net_total(const Rounds *rounds, Side side, size_t counter);
double rounds_gross_total(const Rounds *rounds, Side side, size_t counter);
