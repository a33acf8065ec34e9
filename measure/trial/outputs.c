#include "measure/trial/outputs.h"

#include <fts.h>
#include <string.h>

#include "base/digest.h"
#include "base/names.h"
#include "base/path_text.h"

/* Further files share one line. */
enum { MOST_NAMED = 100 };

/* Takes the text, which may be NULL. */
static void add_mask(GPtrArray *masks, char *text)
{
    if (text && strlen(text) > 1 &&
        !g_ptr_array_find_with_equal_func(masks, text, g_str_equal, NULL))
        g_ptr_array_add(masks, text);
    else
        g_free(text);
}

/* Messages start with a program's name and a colon. */
static void mask_program(GPtrArray *masks, const char *path)
{
    add_mask(masks, g_strdup(path));
    add_mask(masks, g_path_get_dirname(path));
    add_mask(masks, g_strconcat(strrchr(path, '/') + 1, ": ", NULL));
}

/* old/bin/app and new/bin/app stand for the trees old and new, which __FILE__ may name. */
static void mask_trees(GPtrArray *masks, const char *a, const char *b)
{
    size_t tail = path_common_tail(a, b);
    const char *const paths[] = {a, b};

    for (size_t i = 0; i < G_N_ELEMENTS(paths) && tail; i++) {
        g_autofree char *top = g_strndup(paths[i], strlen(paths[i]) - tail);
        add_mask(masks, g_canonicalize_filename(top, "/"));
    }
}

static char **make_masks(const Trial *trial)
{
    const Harness *harness = trial->harness;
    GPtrArray *masks = g_ptr_array_new();

    add_mask(masks, g_strdup(trial->folder));
    add_mask(masks, g_strdup(trial->shared));
    mask_trees(masks, harness->builds[0]->program->real,
               harness->builds[harness->n_sides - 1]->program->real);
    mask_program(masks, trial->argv[0]);
    for (const Build *build = harness->builds[0]; build->program; build++) {
        mask_program(masks, build->program->real);
        mask_program(masks, build->program->path);
    }
    for (unsigned side = 0; side < harness->n_sides; side++) {
        add_mask(masks, g_strdup(harness->directories[side]));
        add_mask(masks, g_strdup(harness->subjects[side].tree));
    }
    g_ptr_array_add(masks, NULL);
    return (char **)g_ptr_array_free(masks, FALSE);
}

static GPtrArray *list_written(const Trial *trial)
{
    g_autoptr(GPtrArray) changed = undo_list_changed(trial->changes->undo);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    FTS *walk = fts_open((char *[]){trial->work, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            g_ptr_array_add(paths, g_strdup(entry->fts_path));
    if (walk)
        fts_close(walk);
    for (guint i = 0; i < changed->len; i++)
        if (g_file_test(changed->pdata[i], G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_strdup(changed->pdata[i]));
    g_ptr_array_sort(paths, names_order);
    return paths;
}

static void add_line(GString *lines, uint64_t digest, const char *name)
{
    g_autofree char *text = digest_text(digest),
                    *one_line = g_strdelimit(g_strdup(name), "\n", ' ');
    g_string_append_printf(lines, "%s %s\n", text, one_line);
}

/* Many a program first looks whether its output is there, so that alone does not make a cache. */
static bool is_cache(const Trial *trial, const char *name)
{
    return strcasestr(name, "cache") &&
           g_hash_table_contains(trial_build(trial)->used_files->caches, name);
}

static void add_files(GString *lines, const Trial *trial, const char *const *masks)
{
    g_autoptr(GPtrArray) paths = list_written(trial);
    uint64_t rest = 0;
    unsigned count = 0;

    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = trial_file_name(trial, paths->pdata[i]);
        if (g_strcmp0(paths->pdata[i], trial->counters_path) == 0 || is_cache(trial, name))
            continue;
        if (count++ < MOST_NAMED)
            add_line(lines, digest_file(paths->pdata[i], masks), name);
        else
            rest += digest_file(paths->pdata[i], masks);
    }
    if (count > MOST_NAMED)
        add_line(lines, rest, "further files");
}

char *outputs_digest(const Trial *trial)
{
    g_auto(GStrv) owned = make_masks(trial);
    const char *const *masks = (const char *const *)owned;
    GString *lines = g_string_new(NULL);

    add_line(lines, digest_file(trial->output_path, masks), RUN_STANDARD_OUTPUT);
    add_line(lines, digest_file(trial->errors_path, masks), RUN_STANDARD_ERROR);
    add_files(lines, trial, masks);
    return g_string_free(lines, FALSE);
}
