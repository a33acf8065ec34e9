#include <math.h>

#include "base/path_text.h"
#include "report/drill/drill_tables.h"
#include "report/drill/excerpt.h"
#include "report/number.h"

static const double CALL_WEIGHT = 4;

typedef struct {
    const Drill *drill;
    Grid *grid;
    int decimals;
    bool is_same_code; /* one column of instructions then serves both sides */
} CodeTable;

static const InstructionPair *pair_at(const Drill *drill, size_t i)
{
    return &g_array_index(drill->instructions, InstructionPair, i);
}

static const DrillInstruction *newest(const InstructionPair *pair)
{
    return &pair->sides[pair->sides[SIDE_NEW].text ? SIDE_NEW : SIDE_OLD];
}

static bool differs(const InstructionPair *pair)
{
    return pair->sides[SIDE_OLD].text != pair->sides[SIDE_NEW].text;
}

static void add_text(Grid *grid, const InstructionPair *pair, Side side)
{
    const char *text = pair->sides[side].text;
    g_autofree char *labelled =
        text && pair->label ? g_strdup_printf("L%u: %s", pair->label, text) : NULL;

    grid_add(grid, labelled ? labelled : text);
}

static void add_count(const CodeTable *table, const DrillInstruction *instruction, Verdict tint)
{
    Number count = number_grouped(instruction->count, table->decimals);
    grid_add_cell(table->grid, (GridCell){instruction->text ? count.text : NULL, tint});
}

static void add_change(const CodeTable *table, double change)
{
    grid_add_cell(table->grid,
                  (GridCell){change != 0 ? number_signed(change, table->decimals).text : NULL,
                             excerpt_tint(change)});
}

/* Without `words`, the pair's own instructions are shown. */
static void add_row(const CodeTable *table, const InstructionPair *pair, const char *words)
{
    const DrillInstruction *before = &pair->sides[SIDE_OLD], *after = &pair->sides[SIDE_NEW];
    const Row *row = &table->drill->row;
    double change = after->count - before->count;
    bool has_line =
        after->file && row->file && g_str_equal(path_base(after->file), path_base(row->file));

    grid_add(table->grid, has_line ? number_plain(after->line).text : NULL);
    add_count(table, before, after->text ? VERDICT_NONE : excerpt_tint(change));
    if (table->is_same_code)
        add_change(table, change);
    if (words)
        grid_add_cell(table->grid, (GridCell){words, .prose = true});
    else
        add_text(table->grid, pair, SIDE_OLD);
    if (!table->is_same_code) {
        add_count(table, after, after->text ? excerpt_tint(change) : VERDICT_NONE);
        if (words)
            grid_add(table->grid, NULL);
        else
            add_text(table->grid, pair, SIDE_NEW);
        add_change(table, change);
    }
    grid_add(table->grid, newest(pair)->function == row->name ? NULL : newest(pair)->function);
}

static void add_gap(const CodeTable *table, size_t first, size_t end)
{
    g_autofree char *words = g_strdup_printf("... %zu more", end - first);
    InstructionPair sum = {{{""}, {""}}};

    for (size_t i = first; i < end; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            sum.sides[side].count += pair_at(table->drill, i)->sides[side].count;
    add_row(table, &sum, words);
}

static bool *choose_pairs(const Drill *drill, const ReportOptions *options)
{
    g_autofree ExcerptLine *lines = g_new(ExcerptLine, drill->instructions->len);

    for (guint i = 0; i < drill->instructions->len; i++) {
        const DrillInstruction *sides = pair_at(drill, i)->sides;
        double change = sides[SIDE_NEW].count - sides[SIDE_OLD].count;

        /* One that only replaces another of its line tells little. */
        bool is_one_line = sides[SIDE_OLD].statement == sides[SIDE_NEW].statement;
        double weight =
            MIN(is_one_line ? fabs(change) : MAX(sides[SIDE_OLD].count, sides[SIDE_NEW].count),
                fabs(pair_at(drill, i)->statement_change));

        /* A call stands for more than itself. */
        weight *= g_str_has_prefix(newest(pair_at(drill, i))->text, "call ") ? CALL_WEIGHT : 1;
        lines[i] = (ExcerptLine){sides[SIDE_OLD].count, change, weight, differs(pair_at(drill, i))};
    }
    return excerpt_choose(lines, drill->instructions->len, options);
}

static void add_columns(Grid *grid, bool is_same_code)
{
    grid_column(grid, (GridColumn){GRID_NUMBER, "line", .minor = !is_same_code});
    grid_column(grid, (GridColumn){GRID_NUMBER, "old"});
    if (is_same_code) {
        grid_column(grid, (GridColumn){GRID_NUMBER, "change"});
        grid_column(grid, (GridColumn){GRID_SOURCE, "instruction"});
    } else {
        grid_column(grid, (GridColumn){GRID_SOURCE, ""});
        grid_column(grid, (GridColumn){GRID_NUMBER, "new"});
        grid_column(grid, (GridColumn){GRID_SOURCE, ""});
        grid_column(grid, (GridColumn){GRID_NUMBER, "change", .optional = true});
    }
    grid_column(grid, (GridColumn){GRID_NAME, "inlined", .optional = true});
}

/* "`main`", "`main` and 2 other functions"; NULL if the side has no instructions. */
static char *list_holders(const Drill *drill, Side side)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    const DrillInstruction *dearest = NULL;

    for (guint i = 0; i < drill->instructions->len; i++) {
        const DrillInstruction *instruction = &pair_at(drill, i)->sides[side];
        if (!instruction->text)
            continue;
        g_hash_table_add(symbols, (void *)instruction->symbol);
        dearest = dearest && dearest->count >= instruction->count ? dearest : instruction;
    }
    guint others = g_hash_table_size(symbols) - 1;
    if (!dearest || !others)
        return dearest ? g_strdup_printf("`%s`", dearest->symbol) : NULL;
    return g_strdup_printf("`%s` and %u other function%s", dearest->symbol, others,
                           others == 1 ? "" : "s");
}

static void add_holders(GString *text, const Drill *drill)
{
    g_autofree char *before = list_holders(drill, SIDE_OLD), *after = list_holders(drill, SIDE_NEW);
    g_autofree char *own = g_strdup_printf("`%s`", drill->row.name);

    if (before && after && !g_str_equal(before, after))
        g_string_append_printf(text, " The old code lies in %s, the new in %s.", before, after);
    else if (g_strcmp0(after ? after : before, own) != 0)
        g_string_append_printf(text, " The code lies in %s.", after ? after : before);
}

static void add_summary(Document *document, const CodeTable *table, const Sampling *sampling)
{
    g_autoptr(GString) text = g_string_new(NULL);
    double sums[SIDE_COUNT] = {0};

    for (guint i = 0; i < table->drill->instructions->len; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            sums[side] += pair_at(table->drill, i)->sides[side].count;
    g_string_printf(text, "In all %s to %s, with what is inlined in it, in one run%s.%s",
                    number_grouped(sums[SIDE_OLD], table->decimals).text,
                    number_grouped(sums[SIDE_NEW], table->decimals).text,
                    sampling->minus ? " and with nothing subtracted" : "",
                    table->is_same_code ? " Both builds ran the same instructions." : "");
    add_holders(text, table->drill);
    document_add(document, BLOCK_REMARK, "%s", text->str);
}

void drill_table_of_instructions(Document *document, const Selection *selection, const Drill *drill)
{
    const Sampling *sampling = &selection->comparison->sampling;
    size_t count = drill->instructions->len;
    if (!count)
        return;

    g_autofree bool *shown = choose_pairs(drill, selection->options);
    document_add(document, BLOCK_HEADING, "Instructions, and how often each ran");
    CodeTable table = {drill, document_grid(document), sampling->per > 0 ? 2 : 0, true};
    for (size_t i = 0; i < count; i++)
        table.is_same_code &= !differs(pair_at(drill, i));

    add_columns(table.grid, table.is_same_code);
    for (size_t i = 0, end; i < count; i = end) {
        end = shown[i] ? i + 1 : excerpt_gap_end(shown, i, count);
        if (shown[i])
            add_row(&table, pair_at(drill, i), NULL);
        else
            add_gap(&table, i, end);
    }
    add_summary(document, &table, sampling);
}
