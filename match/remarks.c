#include "match/remarks.h"

#include <math.h>

#include "match/mention.h"
#include "model/notice.h"

/* Shares of a side's cost that has no name. A dynamic program's PLT stubs take 0.3% to 1.5%. */
#define UNNAMED_WORTH_A_NOTE 0.02
#define UNNAMED_WORTH_A_WARNING 0.1

/* Shares of all change between rows that has no name. At the first, ??? is among the top rows. */
#define CHANGE_WORTH_A_NOTE 0.05
#define CHANGE_WORTH_A_WARNING 0.25

/* How much of a vanished symbol's cost must turn up in another to look like inlining. */
#define MOSTLY_MOVED 0.5

enum { LEAST_CHANGE = 100 }; /* smaller ones come of start-up code */

static double change_of(const Group *group)
{
    return group->cost[SIDE_NEW] - group->cost[SIDE_OLD];
}

static double total_change(const Grouping *grouping)
{
    double sum = 0;
    for (guint i = 0; i < grouping->groups->len; i++)
        sum += fabs(change_of(grouping_at(grouping, i)));
    return sum;
}

static bool is_by_symbol(const Grouping *functions, uint32_t group)
{
    for (size_t i = 0; i < functions->origins->length; i++)
        if (functions->of_origin[i] == group && functions->origins->items[i].function)
            return false;
    return true;
}

void remarks_on_moved_cost(const Grouping *functions, GPtrArray *notes)
{
    uint32_t most_lost = 0, most_gained = 0;
    for (uint32_t i = 0; i < functions->groups->len; i++) {
        double change = change_of(grouping_at(functions, i));
        most_lost = change < change_of(grouping_at(functions, most_lost)) ? i : most_lost;
        most_gained = change > change_of(grouping_at(functions, most_gained)) ? i : most_gained;
    }
    if (most_lost == most_gained)
        return;

    const Group *lost = grouping_at(functions, most_lost);
    const Group *gained = grouping_at(functions, most_gained);
    const Group *lone = lost->sides == BOTH_SIDES ? gained : lost;
    double moved = MIN(-change_of(lost), change_of(gained));
    if ((lost->sides == BOTH_SIDES) == (gained->sides == BOTH_SIDES) || moved < LEAST_CHANGE ||
        moved < MOSTLY_MOVED * fabs(change_of(lone)) || (lost->flags | gained->flags) ||
        paths_at(functions->origins->files, lone->file)->is_system ||
        !is_by_symbol(functions, most_lost) || !is_by_symbol(functions, most_gained))
        return;

    g_autofree char *loser = mention_function(lost->name), *gainer = mention_function(gained->name);
    notices_add(notes, "cost-may-have-moved", FIELD_TEXT("from", loser), FIELD_TEXT("to", gainer));
}

typedef struct {
    double share[SIDE_COUNT];
    double change;
    PathId object; /* that has most of it */
} Unnamed;

/* Stubs are known by their change, which says little of a row that hardly moved. */
static bool is_mostly_stubs(const Group *group)
{
    return 2 * fabs(change_of(group)) >= MAX(group->cost[SIDE_OLD], group->cost[SIDE_NEW]);
}

static Unnamed measure_unnamed(const Grouping *functions)
{
    Unnamed unnamed = {0};
    double totals[SIDE_COUNT] = {0}, most = 0;

    for (guint i = 0; i < functions->groups->len; i++) {
        const Group *group = grouping_at(functions, i);
        bool is_unnamed =
            group->flags & ROW_UNNAMED && !(group->flags & ROW_STUBS && is_mostly_stubs(group));
        for (Side side = 0; side < SIDE_COUNT; side++) {
            totals[side] += fabs(group->cost[side]);
            unnamed.share[side] += is_unnamed ? fabs(group->cost[side]) : 0;
            if (is_unnamed && group->cost[side] > most) {
                most = group->cost[side];
                unnamed.object = group->object;
            }
        }
        unnamed.change += is_unnamed && !(group->flags & ROW_STUBS) ? fabs(change_of(group)) : 0;
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        unnamed.share[side] /= totals[side] > 0 ? totals[side] : 1;
    return unnamed;
}

void remarks_on_unnamed(const Grouping *functions, GPtrArray *warnings, GPtrArray *notes)
{
    Unnamed unnamed = measure_unnamed(functions);
    double share = MAX(unnamed.share[SIDE_OLD], unnamed.share[SIDE_NEW]);
    double of_change =
        unnamed.change >= LEAST_CHANGE ? unnamed.change / total_change(functions) : 0;
    bool is_serious = share >= UNNAMED_WORTH_A_WARNING || of_change >= CHANGE_WORTH_A_WARNING;
    if (share < UNNAMED_WORTH_A_NOTE && of_change < CHANGE_WORTH_A_NOTE)
        return;

    const char *object = paths_at(functions->origins->objects, unnamed.object)->shown;
    notices_add(is_serious ? warnings : notes, "unnamed-code",
                FIELD_NUMBER("old_percent", 100 * unnamed.share[SIDE_OLD]),
                FIELD_NUMBER("new_percent", 100 * unnamed.share[SIDE_NEW]),
                FIELD_TEXT("object", object));
}

void remarks_on_missing_lines(const Grouping *functions, GPtrArray *notes)
{
    double change = 0;

    for (guint i = 0; i < functions->groups->len; i++) {
        const Group *group = grouping_at(functions, i);
        if (!group->file && !(group->flags & ROW_UNNAMED))
            change += fabs(change_of(group));
    }
    if (change > CHANGE_WORTH_A_NOTE * total_change(functions))
        notices_add(notes, "no-lines");
}

void remarks_on_ambiguity(const Grouping *functions, GPtrArray *notes)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    for (guint i = 0; i < functions->groups->len; i++) {
        Group *group = grouping_at(functions, i);
        if (group->flags & ROW_AMBIGUOUS && fabs(change_of(group)) >= 1 &&
            !paths_at(functions->origins->files, group->file)->is_glibc)
            g_ptr_array_add(groups, group);
    }

    g_autofree char *list = mention_groups(groups);
    if (groups->len)
        notices_add(notes, "ambiguous-rows", FIELD_TEXT("functions", list));
}
