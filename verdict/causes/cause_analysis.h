/* What in the user's code caused a change: the rows by function with the cost of library code
 * charged to the function that uses it, and the one function to which most of the change leads
 * back. docs/attribution.md gives the method. */
#pragma once

#include "verdict/comparison.h"

typedef struct {
    double count[SIDE_COUNT]; /* both 0 if unknown */
    bool is_estimate;         /* as for calls that were inlined */
} CallCounts;

/* A library function as one function of the user's calls it, with all that runs beneath it. */
typedef struct {
    const char *name; /* without template arguments and parameters */
    double before, delta;
    CallCounts calls;
} ChargedCallee;

/* How the change of a charged row divides. */
typedef struct {
    double own;
    GArray *callees; /* of ChargedCallee, the largest change first; those that did change */
} Charge;

typedef enum {
    REASON_OWN_CODE,    /* its own instructions cost more or less */
    REASON_INLINED,     /* likewise, and it is inlined where it was called */
    REASON_NOT_INLINED, /* likewise, and it is called where it was inlined */
    REASON_CALL_COUNT,  /* it calls `callee` more or less often */
    REASON_NEW_CALL,
    REASON_GONE_CALL,
    REASON_CALLEE_COST, /* its calls of `callee` cost more or less */
} ReasonKind;

typedef struct {
    ReasonKind kind;
    const char *callee; /* NULL for the first three kinds */
    double delta;       /* the part of the change that is put down to it */
    CallCounts calls;   /* of `callee` by the function, or else of the function */
    double cost[SIDE_COUNT];
    const char
        *through; /* for REASON_CALL_COUNT: a new callee that now makes these calls; or NULL */
} Reason;

enum { MOST_REASONS = 2, MOST_EDITS_NAMED = 3 };

typedef struct {
    const char *function, *file; /* `function` is NULL if no cause was found */
    int node;                    /* of `function` */
    double share;                /* of the real change; over 1 if the rest went the other way */
    Reason reasons[MOST_REASONS];
    size_t n_reasons;
    double allocations; /* the change in their number, if the allocator has much of the change */

    /* If its own source is known to be the same: the functions that ran and were edited. */
    const char *edited[MOST_EDITS_NAMED];
    size_t n_edited; /* of which the first few are named */
} MainCause;

/* All figures are of the comparison's `rows_by_counter`. */
typedef struct CauseAnalysis {
    /* In the order of a comparison's rows, and with the same sum. Of an estimate, only that of
     * `rows_by_counter` is set, and it has no interval. */
    ComparedRow *rows;
    Charge *charges; /* for each row */
    size_t n_rows;

    /* Between the user's source functions, inlined or not, and from them into libraries. NULL
     * without call data. The `node` of a row above is one of these. */
    CallAnalysis *calls;
    CallCounts *counts; /* for each node */
    MainCause main;

    /* Private. */
    struct SourceGraph *graph;
    Row *places;
    Estimate *estimates;
} CauseAnalysis;

static inline const Charge *causes_charge(const CauseAnalysis *causes, const ComparedRow *row)
{
    return &causes->charges[row - causes->rows];
}
