#include "report/format/text_grid.h"

#include <string.h>

#include "report/format/mail.h"
#include "report/format/shorten.h"

enum {
    GUTTER = 2,     /* before each column, the first included */
    WIDE_NAME = 32, /* a name this wide is worth more than an optional column */
    WHOLE_FILE_NAME = 22,
    NARROWEST = 14,
    WIDEST_FIXED = MAIL_WIDTH / 2 - GUTTER, /* so that any two columns fit */
};

typedef struct {
    size_t index;
    const GridColumn *column;
    GPtrArray *texts;  /* in ASCII: the title, then the cells */
    GPtrArray *fitted; /* the same within `width` */
    size_t indent;     /* of its nested cells, if it has any */
    size_t natural, width;
} ColumnLayout;

const char *text_colour(Verdict verdict)
{
    switch (verdict) {
    case VERDICT_BETTER:
        return "\033[1;32m";
    case VERDICT_WORSE:
        return "\033[1;31m";
    case VERDICT_MIXED:
        return "\033[1;33m";
    default:
        return NULL;
    }
}

static size_t widest(const GPtrArray *texts)
{
    size_t width = 0;
    for (guint i = 0; i < texts->len; i++)
        width = MAX(width, strlen(texts->pdata[i]));
    return width;
}

/* Our own words at the end of a line run on into the empty columns after them. */
static bool runs_on(const Grid *grid, size_t line, size_t column)
{
    for (size_t i = column + 1; i < grid->columns->len; i++)
        if (*grid_cell_at(grid, line, i)->text)
            return false;
    return grid_cell_at(grid, line, column)->prose;
}

static ColumnLayout layout_new(const Grid *grid, size_t index)
{
    ColumnLayout layout = {index, grid_column_at(grid, index),
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free)};

    g_ptr_array_add(layout.texts, mail_ascii(layout.column->title));
    for (size_t line = 0; line < grid_lines(grid); line++)
        g_ptr_array_add(
            layout.texts,
            mail_ascii(runs_on(grid, line, index) ? "" : grid_cell_at(grid, line, index)->text));
    for (size_t line = 0; line < grid_lines(grid); line++)
        layout.indent = grid_cell_at(grid, line, index)->nested ? GUTTER : layout.indent;
    layout.natural = widest(layout.texts) + layout.indent;
    return layout;
}

static void layout_clear(void *layout)
{
    g_ptr_array_unref(((ColumnLayout *)layout)->texts);
    g_ptr_array_unref(((ColumnLayout *)layout)->fitted);
}

static bool is_flexible(const ColumnLayout *layout)
{
    return layout->column->kind != GRID_TEXT && layout->column->kind != GRID_NUMBER;
}

/* A path is worth less room than a name, but one that can be left out is of no use in pieces. */
static size_t width_at(const ColumnLayout *layout, size_t name_width)
{
    size_t least = layout->column->optional ? WHOLE_FILE_NAME : NARROWEST;
    size_t limit = layout->column->kind == GRID_PATH ? MAX(name_width / 2, least) : name_width;
    return MIN(layout->natural, is_flexible(layout) ? limit : WIDEST_FIXED);
}

static bool fits(const GPtrArray *layouts, size_t name_width)
{
    size_t total = 0;
    for (guint i = 0; i < layouts->len; i++)
        total += GUTTER + width_at(layouts->pdata[i], name_width);
    return total <= MAIL_WIDTH;
}

static void layout_fit(ColumnLayout *layout, const Grid *grid, size_t width)
{
    g_ptr_array_set_size(layout->fitted, 0);
    for (guint i = 0; i < layout->texts->len; i++)
        g_ptr_array_add(layout->fitted, g_strdup(layout->texts->pdata[i]));
    if (width < layout->natural)
        shorten_column(layout->fitted, width - layout->indent, layout->column->kind);
    for (guint i = 1; i < layout->fitted->len; i++) {
        g_autofree char *text = layout->fitted->pdata[i];
        bool nested = *text && grid_cell_at(grid, i - 1, layout->index)->nested;
        layout->fitted->pdata[i] = g_strdup_printf("%*s%s", nested ? GUTTER : 0, "", text);
    }
    layout->width = widest(layout->fitted);
}

static void append_cell(GString *line, const char *text, size_t width, GridKind kind,
                        const char *colour)
{
    int padding = (int)(width - strlen(text));
    int before = kind == GRID_NUMBER ? padding : 0;

    g_string_append_printf(line, "%*s%s%s%s%*s", GUTTER + before, "", colour ? colour : "", text,
                           colour ? TEXT_COLOUR_END : "", padding - before, "");
}

static void append_running_on(GString *line, size_t column, const char *text)
{
    g_autofree char *ascii = mail_ascii(text);
    g_string_append_printf(line, "%*s%.*s", GUTTER, "", (int)(MAIL_WIDTH - GUTTER - column), ascii);
}

/* Line 0 holds the titles. */
static void render_line(GString *out, const Grid *grid, const GPtrArray *layouts, size_t at,
                        bool colour)
{
    g_autoptr(GString) line = g_string_new(NULL);
    size_t column = 0;

    for (guint i = 0; i < layouts->len; i++) {
        const ColumnLayout *layout = layouts->pdata[i];
        const GridCell *cell = at ? grid_cell_at(grid, at - 1, layout->index) : NULL;
        if (cell && runs_on(grid, at - 1, layout->index)) {
            size_t indent = cell->nested ? GUTTER : 0;
            g_string_append_printf(line, "%*s", (int)indent, "");
            append_running_on(line, column + indent, cell->text);
            break;
        }
        append_cell(line, layout->fitted->pdata[at], layout->width, layout->column->kind,
                    cell && colour ? text_colour(cell->tint) : NULL);
        column += GUTTER + layout->width;
    }
    if (*g_strchomp(line->str))
        g_string_append_printf(out, "%s\n", line->str);
}

static void render_columns(GString *out, const Grid *grid, const GPtrArray *layouts, bool colour)
{
    size_t name_width = MAIL_WIDTH * 3 / 2;
    while (name_width > NARROWEST && !fits(layouts, name_width))
        name_width--;

    for (guint i = 0; i < layouts->len; i++)
        layout_fit(layouts->pdata[i], grid, width_at(layouts->pdata[i], name_width));
    for (size_t at = 0; at <= grid_lines(grid); at++)
        render_line(out, grid, layouts, at, colour);
}

static void add_in_order(GPtrArray *part, ColumnLayout *layout)
{
    guint at = part->len;
    while (at > 0 && ((ColumnLayout *)part->pdata[at - 1])->index > layout->index)
        at--;
    g_ptr_array_insert(part, (gint)at, layout);
}

/* Each part of a split table repeats the first column of names, which tells its lines apart. */
static void render_split(GString *out, const Grid *grid, GPtrArray *layouts, bool colour)
{
    guint at = 0;
    while (at < layouts->len && !is_flexible(layouts->pdata[at]))
        at++;
    ColumnLayout *key = g_ptr_array_remove_index(layouts, at < layouts->len ? at : 0);

    for (guint next = 0; next < layouts->len;) {
        g_autoptr(GPtrArray) part = g_ptr_array_new();
        g_ptr_array_add(part, key);
        for (; next < layouts->len; next++) {
            add_in_order(part, layouts->pdata[next]);
            if (part->len > 2 && !fits(part, WIDE_NAME)) {
                g_ptr_array_remove(part, layouts->pdata[next]);
                break;
            }
        }
        render_columns(out, grid, part, colour);
        if (next < layouts->len)
            g_string_append_c(out, '\n');
    }
}

void text_grid_render(GString *out, const Grid *grid, bool colour)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ColumnLayout));
    g_array_set_clear_func(all, layout_clear);
    for (size_t i = 0; i < grid->columns->len; i++)
        if (!grid_column_is_empty(grid, i))
            g_array_append_vals(all, (ColumnLayout[]){layout_new(grid, i)}, 1);

    g_autoptr(GPtrArray) layouts = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        g_ptr_array_add(layouts, &g_array_index(all, ColumnLayout, i));
    for (guint i = layouts->len; i-- > 0 && !fits(layouts, WIDE_NAME);)
        if (((ColumnLayout *)layouts->pdata[i])->column->optional)
            g_ptr_array_remove_index(layouts, i);

    if (fits(layouts, NARROWEST))
        render_columns(out, grid, layouts, colour);
    else
        render_split(out, grid, layouts, colour);
}
