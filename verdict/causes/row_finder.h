/* Finds the row of a table by function for a name as a profile has it. The profile need not be one
 * of the table's columns. */
#pragma once

#include "match/match.h"

typedef struct RowFinder RowFinder;

/* Borrows the table. `options` are those that it was matched with. */
RowFinder *row_finder_new(const Table *functions, const MatchOptions *options);
void row_finder_free(RowFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowFinder, row_finder_free)

/* The name, from that side's profile, as a row would have it. It lasts as long as the finder and
 * `name` do. */
const char *row_finder_name(RowFinder *finder, Side side, const char *name);

/* The row of the table's own sites that have this symbol and file, and no source function; -1 if
 * there are none. Matching sorts such code by more than its name. */
int row_finder_find_code(RowFinder *finder, Side side, const char *symbol, const char *file);

/* The file, from a profile, as rows show it; its last part if none does. */
const char *row_finder_file(RowFinder *finder, const char *file);

/* Of the rows with that name, the one whose file and object fit best; -1 if there is none. */
int row_finder_find(const RowFinder *finder, Side side, const char *row_name, const char *file,
                    const char *object);
