#include "verdict/stats/rounds.h"

#include <math.h>

/* With fewer builds a side, the interval is too rough to replace the allowance for layout. */
enum { BUILDS_TO_SAMPLE_LAYOUT = 4 };

static int find_column(const Columns *columns, Side side, RunRole role, unsigned round)
{
    for (size_t i = 0; i < columns->n_columns; i++) {
        const Column *column = &columns->columns[i];
        if (column->side == side && column->run->role == role && column->run->round == round)
            return (int)i;
    }
    return -1;
}

static const Run *run_of(const Rounds *rounds, Side side, size_t i)
{
    return rounds->columns->columns[rounds->sides[side][i].measured].run;
}

static gint by_round(gconstpointer a, gconstpointer b, gpointer data)
{
    const Column *columns = data;
    unsigned left = columns[((const Observation *)a)->measured].run->round;
    unsigned right = columns[((const Observation *)b)->measured].run->round;
    return (left > right) - (left < right);
}

static void collect(Rounds *rounds, Side side)
{
    const Columns *columns = rounds->columns;
    Observation *list = rounds->sides[side] = g_new(Observation, columns->n_columns);
    int built = find_column(columns, side, RUN_AS_BUILT, 0);

    rounds->built[side] =
        (Observation){(size_t)MAX(built, 0), find_column(columns, side, RUN_AS_BUILT_EMPTY, 0)};
    if (built >= 0 && !rounds->relinked) { /* the other side has nothing like its relinked runs */
        list[rounds->n[side]++] = rounds->built[side];
        return;
    }
    for (size_t i = 0; i < columns->n_columns; i++) {
        const Run *run = columns->columns[i].run;
        if (columns->columns[i].side != side || run->role != RUN_MEASURED)
            continue;
        int empty = rounds->minus ? find_column(columns, side, RUN_EMPTY, run->round) : -1;
        if (!rounds->minus || empty >= 0)
            list[rounds->n[side]++] = (Observation){i, empty};
    }
    g_qsort_with_data(list, (gint)rounds->n[side], sizeof *list, by_round, columns->columns);
}

static void keep_common_rounds(Rounds *rounds)
{
    size_t kept = 0;

    for (size_t a = 0, b = 0; a < rounds->n[SIDE_OLD] && b < rounds->n[SIDE_NEW];) {
        unsigned left = run_of(rounds, SIDE_OLD, a)->round;
        unsigned right = run_of(rounds, SIDE_NEW, b)->round;
        if (left == right) {
            rounds->sides[SIDE_OLD][kept] = rounds->sides[SIDE_OLD][a];
            rounds->sides[SIDE_NEW][kept++] = rounds->sides[SIDE_NEW][b];
        }
        a += left <= right;
        b += right <= left;
    }
    rounds->n[SIDE_OLD] = rounds->n[SIDE_NEW] = kept;
}

static Builds number_builds(const Rounds *rounds, Side side)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    unsigned *numbers = g_new(unsigned, rounds->n[side]);

    for (size_t i = 0; i < rounds->n[side]; i++) {
        gpointer build = GUINT_TO_POINTER(run_of(rounds, side, i)->build);
        if (!g_ptr_array_find(seen, build, &numbers[i])) {
            numbers[i] = seen->len;
            g_ptr_array_add(seen, build);
        }
    }
    return (Builds){numbers, rounds->n[side], seen->len};
}

static void find_units(Rounds *rounds)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        rounds->builds[side] = number_builds(rounds, side);
    rounds->n_units = rounds_have_builds(rounds)
                          ? MAX(rounds->builds[SIDE_OLD].count, rounds->builds[SIDE_NEW].count)
                          : MIN(rounds->n[SIDE_OLD], rounds->n[SIDE_NEW]);
}

static void find_probe(Rounds *rounds)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        rounds->probe[side] =
            find_column(rounds->columns, side, RUN_PROBE, run_of(rounds, side, 0)->round);
    if (!rounds->paired || rounds->probe[SIDE_OLD] < 0 || rounds->probe[SIDE_NEW] < 0)
        rounds->probe[SIDE_OLD] = rounds->probe[SIDE_NEW] = -1;
}

static void find_calls_round(Rounds *rounds)
{
    long double shifts[SIDE_COUNT];

    if (!rounds->paired || rounds->minus || rounds->n[SIDE_OLD] > 1)
        return;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Run *run = runset_find(rounds->columns->sets[side], RUN_CALLS, CALLS_ROUND);
        if (!run || !run->profile->n_counters)
            return;
        shifts[side] =
            run->profile->counters[0].total - run_of(rounds, side, 0)->profile->counters[0].total;
    }
    rounds->has_calls_round = shifts[SIDE_OLD] == shifts[SIDE_NEW];
}

Rounds *rounds_new(const Columns *columns, bool force_paired, GError **error)
{
    const RunSet *before = columns->sets[SIDE_OLD], *after = columns->sets[SIDE_NEW];
    g_autoptr(Rounds) rounds = g_new0(Rounds, 1);

    rounds->columns = columns;
    rounds->paired =
        force_paired || (before->conditions.pairing &&
                         !g_strcmp0(before->conditions.pairing, after->conditions.pairing));
    rounds->sequential = before->conditions.sequential || after->conditions.sequential;
    rounds->minus = runset_count(before, RUN_EMPTY) > 0;
    if (rounds->minus != (runset_count(after, RUN_EMPTY) > 0)) {
        error_set(error, "only %s was measured with --minus; measure both sides the same way",
                  (rounds->minus ? before : after)->label);
        return NULL;
    }
    rounds->relinked = runset_count(before, RUN_AS_BUILT) && runset_count(after, RUN_AS_BUILT);
    collect(rounds, SIDE_OLD);
    collect(rounds, SIDE_NEW);
    if (rounds->paired)
        keep_common_rounds(rounds);
    if (!rounds->n[SIDE_OLD] || !rounds->n[SIDE_NEW]) {
        error_set(error, "%s and %s have no complete round in common; measure them again",
                  before->label, after->label);
        return NULL;
    }
    find_units(rounds);
    find_probe(rounds);
    find_calls_round(rounds);
    return g_steal_pointer(&rounds);
}

void rounds_free(Rounds *rounds)
{
    if (!rounds)
        return;
    g_free(rounds->sides[SIDE_OLD]);
    g_free(rounds->sides[SIDE_NEW]);
    g_free(rounds->builds[SIDE_OLD].of_run);
    g_free(rounds->builds[SIDE_NEW].of_run);
    g_free(rounds);
}

bool rounds_repeat(const Rounds *rounds)
{
    size_t fewer = MIN(rounds->n[SIDE_OLD], rounds->n[SIDE_NEW]);
    return fewer > 1 || rounds->n[SIDE_OLD] + rounds->n[SIDE_NEW] > 3;
}

bool rounds_have_builds(const Rounds *rounds)
{
    return rounds->builds[SIDE_OLD].count > 1 || rounds->builds[SIDE_NEW].count > 1;
}

bool rounds_sample_layout(const Rounds *rounds)
{
    return rounds->relinked ||
           (rounds->paired && MIN(rounds->builds[SIDE_OLD].count, rounds->builds[SIDE_NEW].count) >=
                                  BUILDS_TO_SAMPLE_LAYOUT);
}

Series series_new(const Rounds *rounds)
{
    return (Series){{g_new0(double, rounds->n[SIDE_OLD]), g_new0(double, rounds->n[SIDE_NEW])}};
}

void series_clear(Series *series)
{
    g_clear_pointer(&series->sides[SIDE_OLD], g_free);
    g_clear_pointer(&series->sides[SIDE_NEW], g_free);
}

static inline double net_cost(const Table *table, size_t row, Observation at, size_t counter)
{
    double cost = (double)table_costs(table, row, at.measured)[counter];
    if (at.empty >= 0)
        cost -= (double)table_costs(table, row, (size_t)at.empty)[counter];
    return cost;
}

void series_of_row(Series *series, const Rounds *rounds, const Table *table, size_t row,
                   size_t counter)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < rounds->n[side]; i++)
            series->sides[side][i] = net_cost(table, row, rounds->sides[side][i], counter);
}

static long double net_total(const Rounds *rounds, Observation at, size_t counter)
{
    long double total = columns_counter(rounds->columns, at.measured, counter)->total;
    if (at.empty >= 0)
        total -= columns_counter(rounds->columns, (size_t)at.empty, counter)->total;
    return total;
}

void series_of_totals(Series *series, const Rounds *rounds, size_t counter, long double origin)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < rounds->n[side]; i++)
            series->sides[side][i] =
                (double)(net_total(rounds, rounds->sides[side][i], counter) - origin);
}

void series_add(Series *series, const Rounds *rounds, const Series *other, double factor)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < rounds->n[side]; i++)
            series->sides[side][i] += factor * other->sides[side][i];
}

/* Sums of the distances from the first value, so that equal values have a variance of exactly 0. */
typedef struct {
    double n, first, sum, squares;
} Moments;

static inline void moments_add(Moments *moments, double value)
{
    if (moments->n++ == 0)
        moments->first = value;
    double distance = value - moments->first;
    moments->sum += distance;
    moments->squares += distance * distance;
}

static inline double moments_mean(const Moments *moments)
{
    return moments->first + moments->sum / moments->n;
}

static inline double moments_variance(const Moments *moments)
{
    if (moments->squares == 0)
        return 0;
    return (moments->squares - moments->sum * moments->sum / moments->n) / (moments->n - 1);
}

static double mean_of(const double *values, size_t n)
{
    Moments moments = {0};

    for (size_t i = 0; i < n; i++)
        moments_add(&moments, values[i]);
    return moments_mean(&moments);
}

/* A few builds can have equal means by chance, though their runs differ. */
static void take_builds_error(Sample *sample, BuildsError builds)
{
    sample->error = MAX(sample->error, builds.error);
    sample->freedom = builds.freedom;
}

static void paired_builds_error(Sample *sample, const Series *series, const Rounds *rounds)
{
    size_t n = rounds->n[SIDE_OLD];
    g_autofree double *differences = g_new(double, n);

    for (size_t i = 0; i < n; i++)
        differences[i] = series->sides[SIDE_NEW][i] - series->sides[SIDE_OLD][i];
    take_builds_error(sample, builds_paired_error(rounds->builds, differences, mean_of));
}

static void paired_error(Sample *sample, const Series *series, const Rounds *rounds)
{
    Moments units = {0};

    for (size_t i = 0; i < rounds->n[SIDE_OLD]; i++)
        moments_add(&units, series->sides[SIDE_NEW][i] - series->sides[SIDE_OLD][i]);
    sample->delta = moments_mean(&units);
    sample->error = sqrt(moments_variance(&units) / units.n);
    sample->freedom = units.n - 1;
    if (sample->error > 0 && rounds_have_builds(rounds))
        paired_builds_error(sample, series, rounds);
}

/* Welch's test. A side with a single run is taken to vary as the other does. */
static void unpaired_error(Sample *sample, const Moments *a, const Moments *b)
{
    if (a->n == 1 || b->n == 1) {
        double variance = moments_variance(a) + moments_variance(b);
        sample->error = sqrt(variance / a->n + variance / b->n);
        sample->freedom = a->n + b->n - 2;
        return;
    }
    double left = moments_variance(a) / a->n, right = moments_variance(b) / b->n;
    sample->error = sqrt(left + right);
    sample->freedom = a->n + b->n - 2;
    if (sample->error > 0)
        sample->freedom =
            pow(left + right, 2) / (left * left / (a->n - 1) + right * right / (b->n - 1));
}

static inline bool is_one_a_side(const Rounds *rounds)
{
    return rounds->n[SIDE_OLD] == 1 && rounds->n[SIDE_NEW] == 1;
}

static inline Sample single_sample(double before, double after)
{
    return (Sample){before, after, after - before};
}

Sample series_sample(const Series *series, const Rounds *rounds)
{
    if (is_one_a_side(rounds))
        return single_sample(series->sides[SIDE_OLD][0], series->sides[SIDE_NEW][0]);

    Moments sides[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < rounds->n[side]; i++)
            moments_add(&sides[side], series->sides[side][i]);

    Sample sample = {moments_mean(&sides[SIDE_OLD]), moments_mean(&sides[SIDE_NEW])};
    sample.delta = sample.after - sample.before;
    if (rounds->paired)
        paired_error(&sample, series, rounds);
    else if (rounds_repeat(rounds))
        unpaired_error(&sample, &sides[SIDE_OLD], &sides[SIDE_NEW]);
    if (!rounds->paired && rounds_have_builds(rounds))
        take_builds_error(&sample, builds_unpaired_error(rounds->builds, series->sides[SIDE_OLD],
                                                         series->sides[SIDE_NEW], mean_of));
    return sample;
}

void rounds_sample_rows(const Rounds *rounds, const Table *table, size_t counter, Sample *samples)
{
    /* The largest profiles come one a side, and a loop this tight keeps many loads in flight. */
    if (is_one_a_side(rounds)) {
        Observation before = rounds->sides[SIDE_OLD][0], after = rounds->sides[SIDE_NEW][0];
        for (size_t row = 0; row < table->n_rows; row++)
            samples[row] = single_sample(net_cost(table, row, before, counter),
                                         net_cost(table, row, after, counter));
        return;
    }

    g_auto(Series) series = series_new(rounds);
    for (size_t row = 0; row < table->n_rows; row++) {
        series_of_row(&series, rounds, table, row, counter);
        samples[row] = series_sample(&series, rounds);
    }
}

double rounds_gross(const Rounds *rounds, const Table *table, size_t row, Side side, size_t counter)
{
    double sum = 0;
    for (size_t i = 0; i < rounds->n[side]; i++)
        sum += (double)table_costs(table, row, rounds->sides[side][i].measured)[counter];
    return sum / (double)rounds->n[side];
}

long double rounds_net_total(const Rounds *rounds, Side side, size_t counter)
{
    long double sum = 0;
    for (size_t i = 0; i < rounds->n[side]; i++)
        sum += net_total(rounds, rounds->sides[side][i], counter);
    return sum / rounds->n[side];
}

double rounds_gross_total(const Rounds *rounds, Side side, size_t counter)
{
    long double sum = 0;
    for (size_t i = 0; i < rounds->n[side]; i++)
        sum += columns_counter(rounds->columns, rounds->sides[side][i].measured, counter)->total;
    return (double)(sum / rounds->n[side]);
}

double rounds_built_row(const Rounds *rounds, const Table *table, size_t row, Side side,
                        size_t counter)
{
    return net_cost(table, row, rounds->built[side], counter);
}

double rounds_built_total(const Rounds *rounds, Side side, size_t counter)
{
    return (double)net_total(rounds, rounds->built[side], counter);
}
