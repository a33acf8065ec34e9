#include "verdict/drill/drill_find.h"

#include <math.h>
#include <string.h>

#include "base/path_text.h"
#include "base/spelling.h"
#include "match/names/outline.h"
#include "verdict/causes/short_name.h"

typedef enum { FIT_NONE, FIT_PART, FIT_OUTLINE, FIT_EXACT } Fit;

GArray *drill_known_functions(const Grouping *functions)
{
    GArray *known = g_array_new(FALSE, FALSE, sizeof(KnownFunction));

    for (guint i = 0; i < functions->groups->len; i++) {
        const double *cost = grouping_at(functions, i)->cost;
        KnownFunction function = {
            grouping_row(functions, i), (int)i, {cost[SIDE_OLD], cost[SIDE_NEW]}};
        g_array_append_val(known, function);
    }
    return known;
}

static Fit fit_of(const char *name, const char *typed)
{
    if (!name || !strstr(name, strrchr(typed, ':') ? strrchr(typed, ':') + 1 : typed))
        return FIT_NONE;
    if (g_str_equal(name, typed))
        return FIT_EXACT;

    g_autofree char *outline = outline_of(name), *end = g_strconcat("::", typed, NULL);
    g_autofree char *spoken = short_name_of(name);
    if (g_str_equal(outline, typed) || g_str_has_suffix(outline, end) ||
        g_str_equal(spoken, typed) || g_str_has_suffix(spoken, end))
        return FIT_OUTLINE;
    return strstr(name, typed) ? FIT_PART : FIT_NONE;
}

static bool same_file(const char *a, const char *b)
{
    return a && b && path_common_tail(a, b) >= MIN(strlen(a), strlen(b));
}

static GArray *best_fits(const GArray *known, const char *file, const char *name)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    Fit best = FIT_PART;

    for (guint i = 0; i < known->len; i++) {
        Row row = known_function(known, i)->row;
        Fit fit = fit_of(row.name, name), old_fit = fit_of(row.old_name, name);
        fit = MAX(fit, old_fit);
        if (fit < best || (file && !same_file(row.file, file)))
            continue;
        if (fit > best)
            g_array_set_size(found, 0);
        best = fit;
        g_array_append_val(found, i);
    }
    return found;
}

static int largest_change_first(const void *a, const void *b, void *known)
{
    const double *first = known_function(known, *(const guint *)a)->cost;
    const double *second = known_function(known, *(const guint *)b)->cost;
    double more =
        fabs(second[SIDE_NEW] - second[SIDE_OLD]) - fabs(first[SIDE_NEW] - first[SIDE_OLD]);

    if (more == 0)
        more = second[SIDE_NEW] - first[SIDE_NEW];
    return (more > 0) - (more < 0);
}

static void fail_to_find(const GArray *known, const char *typed, GError **error)
{
    g_autofree const char **names = g_new0(const char *, known->len + 1);
    for (guint i = 0; i < known->len; i++)
        names[i] = known_function(known, i)->row.name;
    const char *nearest = spelling_nearest(typed, names);
    g_autofree char *hint = nearest ? g_strdup_printf("did you mean '%s'?", nearest)
                                    : g_strdup("give a name from the report, or a part of one");

    error_set(error, "--function: no function '%s' ran; %s", typed, hint);
}

GArray *drill_find_typed(const GArray *known, const char *typed, GError **error)
{
    g_autoptr(GArray) found = best_fits(known, NULL, typed);
    const char *colon = strchr(typed, ':');

    if (!found->len && colon && colon[1] && colon[1] != ':') {
        g_autofree char *file = g_strndup(typed, (gsize)(colon - typed));
        g_array_unref(found);
        found = best_fits(known, file, colon + 1);
    }
    if (!found->len) {
        fail_to_find(known, typed, error);
        return NULL;
    }
    g_array_sort_with_data(found, largest_change_first, (void *)known);
    return g_steal_pointer(&found);
}

int drill_find_row(const GArray *known, const Row *row)
{
    int found = -1;
    size_t longest = 0;

    for (guint i = 0; i < known->len; i++) {
        if (!g_str_equal(known_function(known, i)->row.name, row->name))
            continue;
        Row other = known_function(known, i)->row;
        size_t tail = other.file && row->file ? path_common_tail(other.file, row->file) : 0;
        tail = 2 * tail + (g_strcmp0(other.object, row->object) == 0);
        if (found < 0 || tail > longest) {
            found = (int)i;
            longest = tail;
        }
    }
    return found;
}
