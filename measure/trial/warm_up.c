#include "measure/trial/warm_up.h"

#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/path_text.h"
#include "chance/randomness.h"
#include "measure/trial/distinct.h"
#include "measure/trial/outputs.h"
#include "measure/trial/staging.h"
#include "model/notice.h"
#include "process/caller.h"
#include "process/interrupt.h"

/* A descendant that outlives its program by this many seconds is taken for a daemon. */
#define DAEMON_AFTER 1.0

static const char *const CHANGING_FILES[] = {
    "/proc/uptime", "/proc/loadavg",   "/proc/stat", "/proc/sys/kernel/random/uuid",
    "/proc/vmstat", "/proc/self/stat", NULL,
};

typedef struct {
    const Trial *trial;
    UsedFiles *used_files;
    WarmUp *warm_up;
    unsigned execs;     /* the first is that of the program itself */
    GHashTable *sought; /* the paths that may turn out to be caches */
} FileObserver;

/* The real path of a file that outlasts the run, or NULL. */
static char *lasting_file(const Trial *trial, const char *seen)
{
    g_autofree char *path = seen ? trial_real_path(trial, seen) : NULL;

    if (!path || !g_path_is_absolute(path) || path_is_within(path, trial->folder) ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    return g_steal_pointer(&path);
}

static void add_read(const FileObserver *observer, const char *seen, const char *reader)
{
    g_autofree char *path = lasting_file(observer->trial, seen);
    g_autofree char *program = trial_real_path(observer->trial, reader ? reader : "");

    if (path)
        used_files_add_file(observer->used_files, path, program);
}

static void add_object(const FileObserver *observer, const char *seen)
{
    g_autofree char *path = lasting_file(observer->trial, seen);
    if (path)
        used_files_add_object(observer->used_files, path);
}

/* A file that is read and then replaced may be a stale cache, or an input that is edited in place.
 * Only its folder's name tells. */
static void see_read(const FileObserver *observer, const Access *access)
{
    g_autofree char *reader = caller_link(access->call, "exe");
    g_autofree char *name = trial_file_name(observer->trial, access->path);
    g_autofree char *folder = g_path_get_dirname(name);
    bool exists = g_file_test(access->path, G_FILE_TEST_EXISTS);

    add_read(observer, access->path, reader);
    if (!access->writes && (!exists || strcasestr(folder, "cache")))
        g_hash_table_add(observer->sought, g_strdup(access->path));
    observer->warm_up->updates_files |=
        access->writes && exists && !path_is_within(access->path, observer->trial->folder);
}

/* A wrapper may have opened the program's input for it. */
static void see_exec(FileObserver *observer, const Access *access)
{
    if (observer->execs++ == 0)
        return;
    g_autofree char *input = caller_descriptor(access->call, STDIN_FILENO);
    observer->warm_up->execs = true;
    add_object(observer, access->path);
    if (g_strcmp0(input, observer->trial->process.input_path) != 0)
        add_read(observer, input, access->path);
}

static int see(const Access *access, void *data)
{
    FileObserver *observer = data;
    WarmUp *warm_up = observer->warm_up;

    if (access->kind == ACCESS_READ) {
        see_read(observer, access);
    } else if (access->kind == ACCESS_RUN) {
        see_exec(observer, access);
    } else if (access->kind == ACCESS_LOAD) {
        add_object(observer, access->path);
    } else if (access->kind == ACCESS_KERNEL) {
        warm_up->random_device |= randomness_is_device(access->path);
        if (!warm_up->changing && g_strv_contains(CHANGING_FILES, access->path))
            warm_up->changing = g_strdup(access->path);
    }
    return 0;
}

static void note_written(const FileObserver *observer)
{
    const Trial *trial = observer->trial;
    const Undo *undo = trial->changes->undo;
    g_autoptr(GPtrArray) changed = undo_list_changed(undo);
    g_autofree char **sought = (char **)g_hash_table_get_keys_as_array(observer->sought, NULL);

    for (guint i = 0; i < changed->len; i++) {
        g_hash_table_add(observer->used_files->written, trial_real_path(trial, changed->pdata[i]));
        observer->warm_up->makes_files |= !undo_existed(undo, changed->pdata[i]);
    }
    for (char **path = sought; *path; path++)
        if (g_file_test(*path, G_FILE_TEST_IS_REGULAR) &&
            (undo_has(undo, *path) || path_is_within(*path, trial->work)))
            g_hash_table_add(observer->used_files->caches, trial_file_name(trial, *path));
    if (!observer->warm_up->shared)
        observer->warm_up->shared = g_strdup(trial->changes->shared);
}

static void note_behaviour(const FileObserver *observer)
{
    const UsedFiles *used_files = observer->used_files;
    g_autofree char *counts = g_strdup_printf("%u %u %u", observer->execs, used_files->objects->len,
                                              g_hash_table_size(used_files->files));
    g_autofree char *output =
        trial_build(observer->trial)->program->is_elf ? NULL : outputs_digest(observer->trial);
    const char *words[] = {counts, output, NULL};

    observer->warm_up->behaviour = digest_words(words, observer->warm_up->behaviour);
}

/* A signal can end a call that is being watched with EINTR, which few programs expect of open(). */
static bool works_less_watched(Harness *harness, TrialId id)
{
    g_autoptr(Trial) trial = trial_new(harness, id, NULL);
    if (!trial)
        return false;

    trial->changes->observer.sees_writes = false;
    trial->process.linger = DAEMON_AFTER;
    trial->process.setup = process_forbid_core_dumps;
    return trial_run(trial, NULL, 0, NULL) && trial_finish(trial, NULL);
}

static bool warm_up_watched(Harness *harness, TrialId id, WarmUp *warm_up, GError **error)
{
    g_autoptr(Trial) trial = trial_new(harness, id, error);
    if (!trial)
        return false;

    g_autoptr(GHashTable) sought = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FileObserver observer = {trial, trial_build(trial)->used_files, warm_up, .sought = sought};
    AccessObserver accesses = {see, &observer};
    SensitivityObserver sensitivity = {&warm_up->sensitivity, observer.used_files};
    Watcher watchers[] = {sensitivity_watcher(&sensitivity), access_watcher(&accesses)};
    Process *process = &trial->process;
    process->linger = DAEMON_AFTER;
    process->setup = process_forbid_core_dumps;
    GError **failure = warm_up->failure ? NULL : &warm_up->failure;
    if (!trial_run(trial, watchers, G_N_ELEMENTS(watchers), failure))
        return interrupt_check(error); /* it may be the stage that cannot run programs */
    if (process->timed_out)
        return trial_finish(trial, error);
    if (failure && !trial_finish(trial, failure))
        warm_up->crashed = process_exit_status(process) < 0;
    if (process->unwatched)
        warm_up->blind = watch_is_available() ? "the program makes 32-bit system calls"
                                              : "this system or container does not let cgdiff "
                                                "watch system calls";
    note_written(&observer);
    note_behaviour(&observer);
    warm_up->left_behind |= process->left_behind;
    warm_up->seconds = MAX(warm_up->seconds, (double)process->elapsed_ns / 1e9);
    return true;
}

static bool warm_up_once(Harness *harness, TrialId id, WarmUp *warm_up, GError **error)
{
    bool had_failed = warm_up->failure;

    if (!warm_up_watched(harness, id, warm_up, error))
        return false;
    if (!had_failed && warm_up->failure && works_less_watched(harness, id)) {
        g_clear_error(&warm_up->failure);
        warm_up->crashed = false;
        warm_up->cut_short = true;
    }
    return true;
}

/* In the `cycle`th round that each build has. */
static bool warm_up_builds(Harness *harness, unsigned cycle, WarmUp *warm_up, GError **error)
{
    for (Side side = 0; side < harness->n_sides; side++) {
        for (unsigned build = 0; build < harness->n_builds[side]; build++) {
            unsigned round = cycle * harness->n_builds[side] + build;
            if (!warm_up_once(harness, (TrialId){side, round, RUN_MEASURED}, warm_up, error) ||
                (harness->options.minus &&
                 !warm_up_once(harness, (TrialId){side, round, RUN_EMPTY}, warm_up, error)))
                return false;
        }
    }
    return true;
}

static bool warm_up_all(Harness *harness, WarmUp *warm_up, GError **error)
{
    warm_up_clear(warm_up);
    *warm_up = (WarmUp){0};

    for (Build *build = harness->builds[0]; build->program; build++) {
        used_files_free(build->used_files);
        build->used_files = used_files_new(build->program->real);
    }
    return warm_up_builds(harness, 0, warm_up, error);
}

static bool try_in_place(Harness *harness, WarmUp *warm_up, GPtrArray *warnings, GError **error)
{
    harness->staged = false;
    if (!warm_up_all(harness, warm_up, error))
        return false;
    harness->staged = warm_up->failure != NULL;
    if (!harness->staged)
        notices_add(warnings, "paths-differ");
    return true;
}

/* An interpreter works on every character of a script's name, but the name may also choose what the
 * script does. So it is changed only if that shows no effect. */
static bool try_one_name(Harness *harness, WarmUp *warm_up, GError **error)
{
    uint64_t behaviour = warm_up->behaviour;

    if (!harness->staged || warm_up->blind || !staging_has_uneven_scripts(harness) ||
        !staging_rename_scripts(harness))
        return true;
    if (!warm_up_all(harness, warm_up, error))
        return false;
    if (!warm_up->failure && warm_up->behaviour == behaviour)
        return true;
    staging_restore_names(harness);
    return warm_up_all(harness, warm_up, error);
}

void warm_up_clear(WarmUp *warm_up)
{
    g_clear_pointer(&warm_up->shared, g_free);
    g_clear_pointer(&warm_up->changing, g_free);
    g_clear_error(&warm_up->failure);
}

static bool inspect_builds(const Harness *harness, const WarmUp *warm_up, GError **error)
{
    for (Side side = 0; side < harness->n_sides; side++) {
        const Subject *subject = &harness->subjects[side];
        for (unsigned i = 0; subject->inspect && i < harness->n_builds[side]; i++) {
            const Build *build = &harness->builds[side][i];
            const Inspection seen = {i, build->program, warm_up->blind ? NULL : build->used_files,
                                     harness->inputs[side]};
            if (!subject->inspect(&seen, subject->inspect_data, error))
                return false;
        }
    }
    return true;
}

bool warm_up_run(Harness *harness, WarmUp *warm_up, GPtrArray *warnings, GError **error)
{
    if (!warm_up_all(harness, warm_up, error))
        return false;
    if (harness->staged && warm_up->failure && !try_in_place(harness, warm_up, warnings, error))
        return false;
    if (!warm_up->failure && !try_one_name(harness, warm_up, error))
        return false;
    harness->updates_files = warm_up->updates_files;
    if (warm_up->cut_short)
        notices_add(warnings, "files-checked-in-part");
    if (warm_up->blind)
        notices_add(warnings, "not-watched", FIELD_TEXT("reason", warm_up->blind));
    if (warm_up->crashed)
        return true;
    if (!warm_up->failure)
        return inspect_builds(harness, warm_up, error) &&
               replacement_check(harness, warm_up->blind, error) &&
               (warm_up->blind || distinct_check(harness, error));
    g_propagate_error(error, g_steal_pointer(&warm_up->failure));
    return false;
}

static guint count_written(const Harness *harness)
{
    guint count = 0;
    for (const Build *build = harness->builds[0]; build->program; build++)
        count += g_hash_table_size(build->used_files->written);
    return count;
}

bool warm_up_again(Harness *harness, bool *more, GError **error)
{
    WarmUp warm_up = {0};
    guint before = count_written(harness);
    bool ran = warm_up_builds(harness, 1, &warm_up, error);

    *more = count_written(harness) > before;
    warm_up_clear(&warm_up);
    return ran;
}

bool warm_up_first(Harness *harness, bool *worked, GError **error)
{
    WarmUp warm_up = {0};
    bool ran = warm_up_builds(harness, 0, &warm_up, error);

    *worked = !warm_up.failure && !warm_up.blind;
    warm_up_clear(&warm_up);
    return ran && change_lock_check(harness->change_lock, error);
}
