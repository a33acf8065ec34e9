#include "verdict/causes/row_finder.h"

#include "base/path_text.h"
#include "binary/stable_name.h"
#include "binary/variants.h"
#include "match/rewrite.h"

struct RowFinder {
    const Table *table;
    Rewrite *rewrite;
    Names *names;
    GHashTable *first[SIDE_COUNT]; /* a name to the first row that has it, plus one */
    int *next[SIDE_COUNT];         /* for each row, the next of its name, or -1 */
    GHashTable *code[SIDE_COUNT];  /* a code_key() to its row plus one */
    GHashTable *files;             /* the set of those that rows show */
};

static const char *name_on(const Row *row, Side side)
{
    return side == SIDE_OLD && row->old_name ? row->old_name : row->name;
}

static char *code_key(RowFinder *finder, const char *symbol, const char *file)
{
    return g_strconcat(stable_name(symbol, finder->names), "\n", file, NULL);
}

static GHashTable *index_code(RowFinder *finder, Side side)
{
    const Columns *columns = finder->table->columns;
    GHashTable *code = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t c = 0;

    while (columns->columns[c].side != side || columns->columns[c].run->role != RUN_MEASURED)
        c++;
    const Profile *profile = columns->columns[c].run->profile;
    const uint32_t *rows = finder->table->row_of_site->pdata[c];
    for (size_t i = 0; i < profile->sites.length; i++) {
        const Site *site = profile_site(profile, i);
        bool is_repeat = i && site->symbol == site[-1].symbol && site->file == site[-1].file;
        if (!site->function && site->file != NAME_UNKNOWN && !is_repeat)
            g_hash_table_insert(code, code_key(finder, site->symbol, site->file),
                                GUINT_TO_POINTER(rows[i] + 1));
    }
    return code;
}

RowFinder *row_finder_new(const Table *functions, const MatchOptions *options)
{
    RowFinder *finder = g_new(RowFinder, 1);

    /* Matching has checked the expressions. */
    *finder = (RowFinder){functions, rewrite_new(options->mod_funcname, "", NULL), names_new()};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        GHashTable *first = finder->first[side] = g_hash_table_new(g_str_hash, g_str_equal);
        finder->code[side] = index_code(finder, side);
        finder->next[side] = g_new(int, functions->n_rows);
        for (size_t i = functions->n_rows; i-- > 0;) {
            const Row *row = &functions->rows[i];
            const char *name = name_on(row, side);
            finder->next[side][i] = GPOINTER_TO_INT(g_hash_table_lookup(first, name)) - 1;
            g_hash_table_insert(first, (void *)name, GSIZE_TO_POINTER(i + 1));
        }
    }
    finder->files = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < functions->n_rows; i++)
        if (functions->rows[i].file)
            g_hash_table_add(finder->files, (void *)functions->rows[i].file);
    return finder;
}

void row_finder_free(RowFinder *finder)
{
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_hash_table_unref(finder->first[side]);
        g_hash_table_unref(finder->code[side]);
        g_free(finder->next[side]);
    }
    g_hash_table_unref(finder->files);
    rewrite_free(finder->rewrite);
    names_free(finder->names);
    g_free(finder);
}

const char *row_finder_name(RowFinder *finder, Side side, const char *name)
{
    guint alias = GPOINTER_TO_UINT(g_hash_table_lookup(finder->table->aliases[side], name));
    if (alias)
        return name_on(&finder->table->rows[alias - 1], side);

    name = stable_name(rewrite_apply(finder->rewrite, name, finder->names), finder->names);
    const char *routine = variants_routine(name, finder->names);
    return routine ? routine : name;
}

int row_finder_find_code(RowFinder *finder, Side side, const char *symbol, const char *file)
{
    g_autofree char *key = code_key(finder, symbol, file);
    return GPOINTER_TO_INT(g_hash_table_lookup(finder->code[side], key)) - 1;
}

const char *row_finder_file(RowFinder *finder, const char *file)
{
    g_autofree char *tidy = path_tidy(file);

    for (const char *tail = tidy; tail; tail = strchr(tail + 1, '/')) {
        const char *shown = g_hash_table_lookup(finder->files, tail + (*tail == '/'));
        if (shown || !*tail)
            return shown ? shown : file;
    }
    return path_base(file);
}

/* The file counts for more than the object. */
static size_t fit_of(const Row *row, Side side, const char *file, const char *object)
{
    const char *row_file = side == SIDE_OLD && row->old_file ? row->old_file : row->file;
    g_autofree char *row_object = path_unversioned(row->object ? row->object : NAME_UNKNOWN);
    g_autofree char *wanted = path_unversioned(object);

    return 2 * path_common_tail(row_file ? row_file : NAME_UNKNOWN, file) +
           g_str_equal(row_object, wanted);
}

int row_finder_find(const RowFinder *finder, Side side, const char *row_name, const char *file,
                    const char *object)
{
    int best = GPOINTER_TO_INT(g_hash_table_lookup(finder->first[side], row_name)) - 1;
    if (best < 0 || finder->next[side][best] < 0)
        return best;

    g_autofree char *tidy = path_tidy(file);
    size_t best_fit = 0;
    for (int row = best; row >= 0; row = finder->next[side][row]) {
        size_t fit = fit_of(&finder->table->rows[row], side, tidy, object);
        best = fit > best_fit ? row : best;
        best_fit = MAX(fit, best_fit);
    }
    return best;
}
