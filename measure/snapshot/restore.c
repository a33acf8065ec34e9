#include "measure/snapshot/restore.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file_time.h"
#include "base/path_text.h"
#include "base/quote.h"
#include "base/strings.h"
#include "measure/snapshot/snapshot_folder.h"

#define SAVE_AGAIN "or build the old side again and save it anew."
#define FIND_COPIES                                                                                \
    "A saved program finds its copies only by paths that start at its own, as with $(dirname "     \
    "\"$0\"). Have it do that, or keep a copy of the old tree and run there with --old-dir."

static bool check_setting(const Snapshot *snapshot, const char *what, const char *saved,
                          const char *now, const char *option, Side side, GError **error)
{
    return g_strcmp0(saved, now) == 0 ||
           error_fail(error,
                      "%s was saved with other %s\n    then: %s\n    now:  %s\nGive it the same "
                      "(--%s-%s is for that side alone), %s",
                      snapshot->folder, what, *saved ? saved : "(none)",
                      now && *now ? now : "(none)", side == SIDE_OLD ? "old" : "new", option,
                      SAVE_AGAIN);
}

static bool check_input(const Snapshot *snapshot, const SnapshotFile *file, GError **error)
{
    return (g_file_test(file->path, G_FILE_TEST_EXISTS) &&
            snapshot_digest_input(file->path) == file->digest) ||
           error_fail(error,
                      "%s has changed since %s was saved, and the program reads it\nOnly the "
                      "program's own code is kept, not its input or what is installed. Put the "
                      "file back, %s",
                      file->path, snapshot->folder, SAVE_AGAIN);
}

bool restore_check(const Snapshot *snapshot, const Subject *subject, Side side, GError **error)
{
    g_autoptr(Snapshot) now = snapshot_new(subject);

    return check_setting(snapshot, "arguments", snapshot->args, now->args, "args", side, error) &&
           check_setting(snapshot, "variables", snapshot->env, now->env, "env", side, error) &&
           check_setting(snapshot, "folders to run in", snapshot->directory, now->directory, "dir",
                         side, error);
}

static char *in_tree(const Snapshot *snapshot, const char *path)
{
    return g_strconcat(snapshot->tree->path, path, NULL);
}

/* Adds the folders on the way to `folders`. */
static char *make_room(const Snapshot *snapshot, const char *path, GPtrArray *folders,
                       GError **error)
{
    g_autofree char *place = in_tree(snapshot, path);
    g_autofree char *parent = g_path_get_dirname(place);

    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        strings_add(folders, "%.*s/", (int)(slash - path), path);
    return scratch_make_folder(parent, error) ? g_steal_pointer(&place) : NULL;
}

static bool put_back(const Snapshot *snapshot, SnapshotFile *file, GPtrArray *folders,
                     GError **error)
{
    return file->copy || ((file->copy = make_room(snapshot, file->path, folders, error)) &&
                          snapshot_extract(snapshot, file, file->copy, error));
}

/* A name that is taken stays as it is. A link that fails shows when the program misses it. */
static void link_the_rest(const Snapshot *snapshot, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *original = g_strconcat(folder, name, NULL);
        g_autofree char *place = in_tree(snapshot, original);
        G_GNUC_UNUSED int result = symlink(original, place);
    }
}

/* Where the file that was at `path` is now. */
static const char *locate(const Snapshot *snapshot, const char *path)
{
    const SnapshotFile *file = g_hash_table_lookup(snapshot->files, path);
    return file && file->copy ? file->copy : path;
}

/* A link's name may choose what the program does, so it is made again. */
static bool link_program(const Snapshot *snapshot, const SnapshotProgram *program, GError **error)
{
    g_autofree char *place = in_tree(snapshot, program->path);

    return g_str_equal(program->path, program->real) ||
           symlink(locate(snapshot, program->real), place) == 0 || errno == EEXIST ||
           error_fail(error, "cannot make %s: %s", place, g_strerror(errno));
}

/* Libraries are sent for by name. Any other code is found from where the program lies. */
static bool lies_with_program(const SnapshotFile *file)
{
    return file->role == SNAPSHOT_CODE || file->role == SNAPSHOT_DEBUG;
}

static bool needs_tree(const Snapshot *snapshot, const GPtrArray *files)
{
    bool needs = false;

    for (guint i = 0; i < snapshot->programs->len; i++) {
        g_autofree char *real = realpath(snapshot_program(snapshot, i)->path, NULL);
        needs |= g_strcmp0(real, snapshot_program(snapshot, i)->real) != 0;
    }
    for (guint i = 0; i < files->len; i++) {
        const SnapshotFile *file = files->pdata[i];
        needs |= lies_with_program(file) && file->has_changed;
    }
    return needs;
}

/* No link is made until all files are written, so that nothing is written through one. */
static bool fill_tree(const Snapshot *snapshot, const GPtrArray *files, bool with_programs,
                      GError **error)
{
    g_autoptr(GPtrArray) folders = strings_new();
    guint n_programs = with_programs ? snapshot->programs->len : 0;

    for (guint i = 0; i < files->len; i++) {
        SnapshotFile *file = files->pdata[i];
        bool is_wanted = file->has_changed || (with_programs && lies_with_program(file));
        if (is_wanted && !put_back(snapshot, file, folders, error))
            return false;
    }
    for (guint i = 0; i < n_programs; i++) {
        g_autofree char *place =
            make_room(snapshot, snapshot_program(snapshot, i)->path, folders, error);
        if (!place)
            return false;
    }
    for (guint i = 0; i < n_programs; i++)
        if (!link_program(snapshot, snapshot_program(snapshot, i), error))
            return false;
    for (guint i = 0; i < folders->len; i++)
        link_the_rest(snapshot, folders->pdata[i]);
    return true;
}

/* The tree's name is the same each time, so that the runs of one command serve the next. */
char **restore_programs(Snapshot *snapshot, Side side, GError **error)
{
    g_autoptr(GPtrArray) files = snapshot_list(snapshot);
    g_autoptr(GStrvBuilder) programs = g_strv_builder_new();
    g_autofree char *parent = realpath(g_get_tmp_dir(), NULL);

    for (guint i = 0; i < files->len; i++) {
        SnapshotFile *file = files->pdata[i];
        file->has_changed =
            file->role != SNAPSHOT_INPUT && (!g_file_test(file->path, G_FILE_TEST_IS_REGULAR) ||
                                             digest_file(file->path, NULL) != file->digest);
    }
    bool moves = needs_tree(snapshot, files);
    uint64_t number = digest_words((const char *const[]){snapshot->args, NULL},
                                   (uint64_t)snapshot->taken * SIDE_COUNT + side);
    snapshot->tree =
        scratch_new_named(parent ? parent : g_get_tmp_dir(), number, SCRATCH_PATIENCE, error);
    if (!snapshot->tree || !fill_tree(snapshot, files, moves, error))
        return NULL;

    for (guint i = 0; i < snapshot->programs->len; i++) {
        const char *path = snapshot_program(snapshot, i)->path;
        g_autofree char *place = in_tree(snapshot, path);
        g_strv_builder_add(programs, moves ? place : path);
    }
    return g_strv_builder_end(programs);
}

void restore_libraries(const Snapshot *snapshot, SideLibraries *libraries)
{
    g_autoptr(GPtrArray) files = snapshot_list(snapshot);
    const Library *tested = snapshot->library;

    if (tested) {
        libraries->tested = library_new();
        strings_add_all(libraries->tested->names, tested->names);
        for (guint i = 0; i < tested->files->len; i++)
            g_ptr_array_add(libraries->tested->files,
                            g_strdup(locate(snapshot, tested->files->pdata[i])));
    }
    for (guint i = 0; i < files->len; i++) {
        const SnapshotFile *file = files->pdata[i];
        if (file->role != SNAPSHOT_LIBRARY || !file->has_changed ||
            (tested &&
             g_ptr_array_find_with_equal_func(tested->files, file->path, g_str_equal, NULL)))
            continue;
        Library *earlier = library_new();
        strings_add(earlier->files, "%s", file->copy);
        strings_add(earlier->files, "%s", file->path);
        if (!libraries->earlier)
            libraries->earlier = libraries_new();
        g_ptr_array_add(libraries->earlier, earlier);
    }
}

static bool is_newer(const char *path, gint64 time)
{
    struct stat info;
    return stat(path, &info) == 0 && MAX(file_time(info.st_ctim), file_time(info.st_mtim)) > time;
}

static bool inspect_file(const Snapshot *snapshot, const UsedFiles *used, const char *path,
                         GError **error)
{
    const SnapshotFile *file = g_hash_table_lookup(snapshot->files, path);

    if (file)
        return !file->has_changed || error_fail(error,
                                                "the program of %s used %s as it is now, not the "
                                                "copy that was saved\n" FIND_COPIES,
                                                snapshot->folder, path);
    return path_is_within(path, snapshot->tree->path) || snapshot_is_installed(path) ||
           g_hash_table_contains(used->written, path) ||
           (!used_files_has_object(used, path) && !is_newer(path, snapshot->taken)) ||
           error_fail(error,
                      "the program of %s now uses %s, which it did not when it was saved, and "
                      "which may hold "
                      "part of the change\nRemove it if it is a cache, %s",
                      snapshot->folder, path, SAVE_AGAIN);
}

static bool is_program(const Snapshot *snapshot, const char *path)
{
    for (guint i = 0; i < snapshot->programs->len; i++)
        if (g_str_equal(snapshot_program(snapshot, i)->real, path))
            return true;
    return false;
}

/* A program may do without a file that is gone, and so do other work. */
static bool inspect_saved_file(const Snapshot *snapshot, const UsedFiles *used,
                               const SnapshotFile *file, GError **error)
{
    if (file->role == SNAPSHOT_INPUT)
        return check_input(snapshot, file, error);
    return file->role != SNAPSHOT_CODE || g_file_test(file->path, G_FILE_TEST_EXISTS) ||
           is_program(snapshot, file->path) || used_files_uses(used, file->copy) ||
           error_fail(error,
                      "%s is gone, and the program of %s did not use the copy that was "
                      "saved\n" FIND_COPIES,
                      file->path, snapshot->folder);
}

bool restore_inspect(const Inspection *seen, void *data, GError **error)
{
    const Snapshot *snapshot = data;

    if (!seen->used)
        return error_fail(error,
                          "cannot tell whether %s runs as it was saved, since its runs cannot be "
                          "watched here\nKeep a copy of the old build, and name that.",
                          snapshot->folder);
    if (snapshot_digest_input(seen->input) != snapshot->input)
        return error_fail(error, "%s was saved with other standard input\nGive it the same, %s",
                          snapshot->folder, SAVE_AGAIN);

    g_autoptr(GPtrArray) paths = used_files_list(seen->used);
    g_autoptr(GPtrArray) files = snapshot_list(snapshot);
    for (guint i = 0; i < files->len; i++)
        if (!inspect_saved_file(snapshot, seen->used, files->pdata[i], error))
            return false;
    for (guint i = 0; i < paths->len; i++)
        if (!inspect_file(snapshot, seen->used, paths->pdata[i], error))
            return false;
    return true;
}

static void rename_program(const SnapshotProgram *program, const char *args, Profile *profile)
{
    g_autofree char *typed = quote_command((const char *const[]){program->typed, NULL});
    g_autofree char *command = g_strchomp(g_strjoin(" ", typed, args, NULL));

    profile->command = names_intern(profile->names, command);
}

void restore_describe(const Snapshot *snapshot, const RunSet *saved, RunSet *set)
{
    GHashTableIter iterator;

    for (guint i = 0; i < set->runs->len; i++) {
        const Run *run = runset_run(set, i);
        if (!run_role_is_empty(run->role))
            rename_program(snapshot_program(snapshot, run->build), snapshot->args, run->profile);
    }
    g_hash_table_iter_init(&iterator, saved->program.sources);
    for (void *file, *text; g_hash_table_iter_next(&iterator, &file, &text);)
        g_hash_table_insert(set->program.sources, g_strdup(file), g_strdup(text));
}
