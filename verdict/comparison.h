/* The result of comparing two sides. Reports only read it. It borrows from the two RunSets, which
 * must outlive it. */
#pragma once

#include "match/match.h"
#include "model/table.h"
#include "verdict/calls/calls.h"
#include "verdict/checks/time_check.h"

typedef enum {
    VERDICT_NONE, /* not judged: the caches differ, or the counter has no better or worse */
    VERDICT_UNCHANGED,
    VERDICT_INCONCLUSIVE,
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_MIXED, /* overall only */
} Verdict;

/* One counter of one row, or of the whole. With several runs, the figures are means. */
typedef struct {
    double before, after;
    double delta;        /* after - before */
    double layout_delta; /* the part of `delta` put down to layout */
    double low, high;    /* the 99% interval of the real change */
    double noise;        /* the part of its half-width that is for run noise */
    Verdict verdict;
    bool is_beyond_noise;  /* only an allowance for layout can keep it from being a finding */
    bool is_noise_assumed; /* no repeated runs show it */

    /* If set, the above is over matched layouts, and `built` has one run of each as built. */
    bool is_relinked;
    double built[SIDE_COUNT];
} Estimate;

/* Where a counter comes from. Among a comparison's they are in this order. */
typedef enum { COUNTER_INPUT, COUNTER_USAGE, COUNTER_TIME } CounterSource;

typedef struct {
    const char *name;              /* "Ir"; for a group, "Dr+Dw" */
    const char *label;             /* for a table: "I refs"; else the name */
    const char *noun;              /* for a sentence: "instructions"; else the name */
    const char *unit;              /* NULL for a plain count */
    long double exact[SIDE_COUNT]; /* the estimate's `before` and `after`, to all 64 bits */
    double running; /* the least share of the time that it was counted, if multiplexed; else 0 */
    Estimate estimate;
    bool can_decide;       /* it did, or would have a say if its change proved real */
    bool is_time, is_work; /* the second for counts that only stand for time */
    CounterSource source;
} ComparedCounter;

typedef enum {
    CHANGE_FINDING,    /* better or worse in the deciding counter */
    CHANGE_STANDS_OUT, /* unproven, but large for the row */
    CHANGE_UNPROVEN,   /* within the noise that is assumed where none was measured */
    CHANGE_LAYOUT,     /* put down to layout or alignment */
    CHANGE_NOISE,      /* within its measured noise, or differing only in other counters */
} ChangeClass;

typedef struct {
    const Row *row;
    const Estimate *estimates; /* for the first `n_row_counters` counters */
    ChangeClass change;
} ComparedRow;

/* A function whose cost varies between runs of one build. */
typedef struct {
    const Row *row;
    double spread;      /* the standard deviation of its change in the deciding counter */
    double share;       /* of the variance of all functions */
    const char *remedy; /* a sentence */
} NoisyRow;

/* Whether a real change is worth having, by its share of the deciding counter. */
typedef enum {
    SIZE_TINY,  /* below 0.1% */
    SIZE_SMALL, /* below 1% */
    SIZE_CLEAR, /* below 10% */
    SIZE_LARGE,
} ChangeSize;

/* Why an inconclusive verdict is so. */
typedef enum {
    DOUBT_NONE,
    DOUBT_ASSUMED,   /* one run a side, or unlike machines: cgdiff run would settle it */
    DOUBT_NOISE,     /* more rounds would: see `rounds_needed` */
    DOUBT_ALIGNMENT, /* string routines moved by no more than alignment can explain */
    DOUBT_LAYOUT,    /* addresses can explain it: several builds a side would settle it */
    DOUBT_IDENTICAL, /* the programs are, so it comes from their names or folders, or by chance */
    DOUBT_OVERCOUNT, /* cachegrind may have counted instructions that never ran */
    DOUBT_OUTPUT,    /* it costs less, but gives another answer */
    DOUBT_DEADLINE,  /* it works for a time, so a count shows how fast valgrind was */
    DOUBT_TIME,      /* time alone moved, by no more than the layout of a hot loop can give */
} Doubt;

/* The answer. */
typedef struct {
    Verdict verdict;
    size_t decided_by; /* an index into the counters */
    int opposed_by;    /* for VERDICT_MIXED, the counter that went the other way; else -1 */
    ChangeSize size;
    Doubt doubt;
    unsigned rounds_needed; /* in all, to settle DOUBT_NOISE; 0 if out of reach */
    char *different_output; /* the stream or file in which the sides differ, or NULL; owned */
    bool machines_differ; /* the doubt is that libc chose other variants of routines that matter */
    bool settled;         /* more rounds would not change it */
    bool wants_probe;     /* a RUN_PROBE a side could */
} Conclusion;

/* What the answer rests on. */
typedef struct {
    Luck paired_on, varies; /* as in a RunSet, for the two together */
    bool asks_chance;       /* its functions show that it reads a clock, an id or random bytes */
    bool noise_measured;    /* else assumed */
    bool layout_measured;   /* likewise: by relinking, or with enough builds a side */
    bool has_calls_round;   /* it is the second of two, and knows only instructions */
    bool paired;
    bool minus;                  /* an empty run was subtracted */
    unsigned runs[SIDE_COUNT];   /* measured runs */
    unsigned builds[SIDE_COUNT]; /* distinct builds among them */
    unsigned rounds;             /* pairs, or the runs of the side that has fewer */
    unsigned rounds_agreeing;    /* pairs whose difference has the sign of the verdict */
    double per;                  /* every figure is divided by this many iterations; 0 for none */
} Sampling;

/* How big the change is. */
typedef struct {
    ComparedCounter *counters; /* in the order of the input */
    size_t n_counters, n_row_counters;
    /* The lines of valgrind's summary (I refs, D refs, I1, D1 and LL misses, branches,
     * mispredicts) that the counters allow; none for other kinds of input. */
    ComparedCounter *groups;
    size_t n_groups;
    double startup_share;      /* of the old cost, spent in the dynamic loader */
    double cycles[SIDE_COUNT]; /* estimated, without layout; 0 if misses were not simulated */
} Totals;

/* Where it comes from. */
typedef struct {
    /* Every row that differs in any counter: findings, then those that stand out, then the rest.
     * Each part is by the size of its change in `rows_by_counter`, then by name and place. */
    RowsBy by;
    ComparedRow *rows;
    size_t n_rows;
    size_t rows_by_counter; /* `decided_by` if rows have that counter, else their main one */
    Estimate *row_estimates;

    NoisyRow *noisy; /* the few that vary most, largest first */
    size_t n_noisy;
    CallAnalysis *calls;          /* NULL without call data on both sides */
    struct CauseAnalysis *causes; /* see causes/causes.h; NULL unless the rows are by function */
} Locations;

/* What is worked out only for the reports that show it. All of it is owned, and may be NULL. */
typedef struct {
    struct Comparison *lines; /* the same sides by line, for the page's view of the source */
    GPtrArray *drills;        /* see drill/drill.h */
    size_t n_named;           /* the first drills, which the user asked for */
    size_t n_left_out;        /* functions that the name fits too */
} Depth;

typedef struct Comparison {
    Conclusion conclusion;
    Sampling sampling;
    Totals totals;
    TimeCheck time;
    Locations where;
    Depth depth;
    GPtrArray *warnings; /* notices on what may make the result wrong; the gravest first */
    GPtrArray *notes;    /* notices on what else a reader should know */

    /* With --both, the native measurement of the same programs; owned. */
    struct Comparison *native;

    Columns *columns; /* its `sets`, and their first profiles, say how the sides were measured */
    Matched matched;
} Comparison;

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* "better", "worse", "unchanged", "inconclusive", "mixed"; NULL for VERDICT_NONE. */
const char *verdict_name(Verdict verdict);

static inline bool verdict_is_finding(Verdict verdict)
{
    return verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
}

static inline bool verdict_is_change(Verdict verdict)
{
    return verdict_is_finding(verdict) || verdict == VERDICT_MIXED;
}

/* The real change, `delta` less `layout_delta`, in percent of the old value. Infinite from 0. */
double estimate_percent(const Estimate *estimate);

/* Likewise the plain difference, `delta`. */
double estimate_plain_percent(const Estimate *estimate);

/* The same, but with the counts of the binaries as built, and their luck in `layout_delta`. */
Estimate estimate_as_built(const Estimate *estimate);
