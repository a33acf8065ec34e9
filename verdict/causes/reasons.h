/* What the function that caused a change does differently, in at most two reasons. */
#pragma once

#include "verdict/causes/source_graph.h"

/* The part of a change that stays with one node of the graph. */
typedef struct {
    const CauseAnalysis *causes;
    const Columns *columns;
    uint32_t node;
    double own, total;   /* with its own code, and with its edges too */
    const double *edges; /* with each edge of the graph */
} Blame;

void reasons_find(MainCause *cause, const Blame *blame);

/* One of the three kinds that have no callee. */
ReasonKind reasons_of_own_code(const SourceNode *node);
