#include "verdict/causes/source_names.h"

#include <string.h>

#include "base/path_text.h"
#include "binary/glibc.h"
#include "binary/lambda_name.h"
#include "match/names/outline.h"
#include "model/frames.h"
#include "verdict/causes/row_finder.h"
#include "verdict/causes/short_name.h"

/* Interned strings, and what they were found to be. */
typedef struct {
    const char *name, *file, *object;
    Side side;
    const char *code_file; /* for a symbol, the file of the code in hand; NULL for a function */
    SourceFrame frame;
} KnownName;

struct SourceNames {
    SourceGraph *graph;
    const Table *table;
    RowFinder *rows;
    Names *strings;
    bool by_symbol;     /* only one side has source functions */
    bool has_functions; /* both have */
    GHashTable *known;  /* of KnownName */
    GHashTable *nodes;  /* a text that stands for a function, to its node plus one */
    GHashTable *chains; /* by the address of a profile's frames */
};

static guint hash_name(const void *data)
{
    return g_direct_hash(((const KnownName *)data)->name);
}

static gboolean same_name(const void *a, const void *b)
{
    const KnownName *first = a, *second = b;
    return first->name == second->name && first->file == second->file &&
           first->object == second->object && first->side == second->side &&
           first->code_file == second->code_file;
}

static bool has_functions(const Profile *profile)
{
    for (size_t i = 0; i < profile->sites.length; i++)
        if (profile_site(profile, i)->function)
            return true;
    return false;
}

SourceNames *source_names_new(SourceGraph *graph, const SourceGraphInput *input)
{
    SourceNames *names = g_new(SourceNames, 1);
    bool old_has = has_functions(input->profiles[SIDE_OLD]);
    bool new_has = has_functions(input->profiles[SIDE_NEW]);

    *names = (SourceNames){
        .graph = graph,
        .table = input->functions,
        .rows = row_finder_new(input->functions, input->options),
        .strings = names_new(),
        .by_symbol = old_has != new_has,
        .has_functions = old_has && new_has,
        .known = g_hash_table_new_full(hash_name, same_name, g_free, NULL),
        .nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .chains = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
    };
    return names;
}

void source_names_free(SourceNames *names)
{
    row_finder_free(names->rows);
    names_free(names->strings);
    g_hash_table_unref(names->known);
    g_hash_table_unref(names->nodes);
    g_hash_table_unref(names->chains);
    g_free(names);
}

/* For code without a file: the standard libraries' namespaces, and the names that C reserves. */
static bool has_library_name(const char *name)
{
    static const char *const STARTS[] = {
        "std::",  "core::",       "alloc::",      "hashbrown::",    "__",
        "_start", "(below main)", "operator new", "operator delete"};
    g_autofree char *outline = outline_of(name);

    for (size_t i = 0; i < G_N_ELEMENTS(STARTS); i++)
        if (g_str_has_prefix(outline + strspn(outline, "<"), STARTS[i]))
            return true;
    return false;
}

/* Code without a name counts as a library's: its caller says more than "???". */
static bool is_library(const char *name, const char *file, const char *object, const Row *row)
{
    if (name == NAME_UNKNOWN || path_is_system(object) || glibc_has_object(object) ||
        (row && row->flags & ROW_IN_LIBC))
        return true;
    if (file == NAME_UNKNOWN)
        return has_library_name(name);
    g_autofree char *tidy = path_tidy(file);
    return glibc_has_source(file) || path_is_system(tidy);
}

/* Takes `key`. */
static uint32_t node_for(SourceNames *names, char *key, const Row *place, const SourceFrame *frame)
{
    guint node = GPOINTER_TO_UINT(g_hash_table_lookup(names->nodes, key));

    if (!node) {
        node = callgraph_add_node(names->graph->calls, place->name, place->file, place->object) + 1;
        SourceNode added = {frame->is_library ? -1 : frame->row, frame->is_library};
        g_array_append_val(names->graph->nodes, added);
    }
    g_hash_table_insert(names->nodes, key, GUINT_TO_POINTER(node));
    return node - 1;
}

static uint32_t library_node(SourceNames *names, const char *name, const SourceFrame *frame)
{
    g_autofree char *brief = short_name_of(name);
    return node_for(names, g_strconcat("library ", brief, NULL), &(Row){brief}, frame);
}

/* Without DWARF, a symbol's file is that of its first instruction, which may be from any header.
 * Matching has made a better guess. */
static SourceFrame identify(SourceNames *names, const KnownName *wanted)
{
    const char *name = row_finder_name(names->rows, wanted->side, wanted->name),
               *file = wanted->file;
    SourceFrame frame = {.row = -1};

    if (wanted->code_file)
        frame.row =
            row_finder_find_code(names->rows, wanted->side, wanted->name, wanted->code_file);
    if (frame.row < 0)
        frame.row = row_finder_find(names->rows, wanted->side, name, file, wanted->object);
    const Row *row = frame.row < 0 ? NULL : &names->table->rows[frame.row];

    if (wanted->code_file && row && row->file && path_is_header(file))
        file = row->file;
    /* A main() without source, in a program that has it, is the one that rustc adds. */
    frame.is_library = is_library(name, file, wanted->object, row) ||
                       (names->has_functions && file == NAME_UNKNOWN && g_str_equal(name, "main"));
    if (frame.is_library)
        frame.node = library_node(names, name, &frame);
    else if (row)
        frame.node = node_for(names, g_strdup_printf("row %d", frame.row), row, &frame);
    else
        frame.node = node_for(
            names, g_strconcat("function ", name, " ", path_base(file), NULL),
            &(Row){name, file == NAME_UNKNOWN ? NULL : row_finder_file(names->rows, file)}, &frame);
    return frame;
}

static SourceFrame look_up(SourceNames *names, KnownName wanted)
{
    const KnownName *known = g_hash_table_lookup(names->known, &wanted);
    if (known)
        return known->frame;

    wanted.frame = identify(names, &wanted);
    g_hash_table_add(names->known, g_memdup2(&wanted, sizeof wanted));
    return wanted.frame;
}

SourceFrame source_names_function(SourceNames *names, Side side, const Site *site)
{
    if (site->function && site->function_file && !names->by_symbol)
        return look_up(names, (KnownName){site->function, site->function_file, site->object, side});
    const char *file = site->symbol_file ? site->symbol_file : site->file;
    return look_up(names, (KnownName){site->symbol, file, site->object, side, site->file});
}

static GArray *read_frames(SourceNames *names, Side side, const char *frames, const char *object)
{
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(SourceFrame));

    for (InlineFrame read; frames_next(&frames, names->strings, &read);) {
        g_autofree char *lambda =
            lambda_name_with_mark(read.function, (LambdaMark){LAMBDA_LINE, read.line});
        const char *function = lambda ? names_intern(names->strings, lambda) : read.function;
        SourceFrame frame = look_up(names, (KnownName){function, read.file, object, side});
        SourceNode *node = source_node(names->graph, frame.node);
        node->source[side] = names_intern(names->graph->calls->names, read.file);
        node->line[side] = read.line;
        frame.is_entry = read.is_entry;
        g_array_append_val(chain, frame);
    }
    return chain;
}

const GArray *source_names_frames(SourceNames *names, Side side, const char *frames,
                                  const char *object)
{
    if (!frames || names->by_symbol)
        return NULL;

    GArray *chain = g_hash_table_lookup(names->chains, frames);
    if (!chain) {
        chain = read_frames(names, side, frames, object);
        g_hash_table_insert(names->chains, (void *)frames, chain);
    }
    return chain->len ? chain : NULL;
}
