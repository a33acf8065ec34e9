#include "measure/trial/changes.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/path_text.h"

/* Not a mutex, since one thread takes it and another gives it back. */
struct ChangeLock {
    GAsyncQueue *token;
    GError *failure;
};

ChangeLock *change_lock_new(void)
{
    ChangeLock *lock = g_new(ChangeLock, 1);
    *lock = (ChangeLock){g_async_queue_new()};
    g_async_queue_push(lock->token, lock);
    return lock;
}

void change_lock_free(ChangeLock *lock)
{
    g_async_queue_unref(lock->token);
    g_clear_error(&lock->failure);
    g_free(lock);
}

bool change_lock_check(ChangeLock *lock, GError **error)
{
    const GError *failure = g_atomic_pointer_get(&lock->failure);
    if (failure)
        g_set_error_literal(error, CGDIFF_ERROR, ERROR_REFUSED, failure->message);
    return !failure;
}

static bool is_on_stage(const Changes *changes, const char *path)
{
    g_autofree char *original = changes->stage ? stage_original(changes->stage, path) : NULL;
    return original;
}

/* mkdir -p tries every folder on its way down to the run's own. */
static bool is_private(const Changes *changes, const char *path)
{
    return (path_is_within(path, changes->folder) && !is_on_stage(changes, path)) ||
           path_is_within(changes->folder, path) || g_str_equal(path, "/");
}

static void take_lock(Changes *changes, const char *path)
{
    if (changes->locked)
        return;
    g_async_queue_pop(changes->lock->token);
    changes->locked = true;
    if (!changes->shared)
        changes->shared = g_path_get_basename(path);
}

static bool keep(Changes *changes, const char *path, const char *model, GError **error)
{
    if (is_private(changes, path))
        return true;
    if (!path_is_within(path, changes->folder)) {
        take_lock(changes, path);
        if (!undo_keep_links(changes->undo, path, error))
            return false;
    }
    return model ? undo_keep_tree(changes->undo, path, model, error)
                 : undo_keep(changes->undo, path, error);
}

/* A file in the run's own folder may be a hard link to one of the user's. */
static bool keep_content(Changes *changes, const char *path, GError **error)
{
    struct stat info;

    if (lstat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_nlink > 1) {
        take_lock(changes, path);
        if (!undo_keep_links(changes->undo, path, error))
            return false;
    }
    return keep(changes, path, NULL, error);
}

bool changes_expect(Changes *changes, const char *path, GError **error)
{
    return keep(changes, path, NULL, error);
}

/* A rename may also exchange the two. */
static bool keep_both(Changes *changes, const char *a, const char *b, GError **error)
{
    return keep(changes, a, a, error) && keep(changes, a, b, error) && keep(changes, b, b, error) &&
           keep(changes, b, a, error);
}

static int see(const Access *access, void *data)
{
    Changes *changes = data;
    GError **error = changes->refusal ? NULL : &changes->refusal;

    if (access->kind == ACCESS_SHARE && !changes->shared)
        changes->shared = g_strdup(access->path);
    if (access->kind == ACCESS_CHANGE && access->in_place)
        return keep_content(changes, access->path, error) ? 0 : EIO;
    if (access->kind == ACCESS_CHANGE)
        return keep(changes, access->path, NULL, error) ? 0 : EIO;
    if (access->kind == ACCESS_MOVE)
        return keep_both(changes, access->source, access->path, error) ? 0 : EIO;
    return 0;
}

Changes *changes_new(ChangeLock *lock, const char *folder)
{
    Changes *changes = g_new(Changes, 1);
    *changes = (Changes){lock, folder, .undo = undo_new(), .observer = {see, changes, true}};
    return changes;
}

void changes_free(Changes *changes)
{
    GError *failure = NULL;

    if (!undo_restore(changes->undo, &failure) &&
        !g_atomic_pointer_compare_and_exchange(&changes->lock->failure, NULL, failure))
        g_error_free(failure);
    if (changes->locked)
        g_async_queue_push(changes->lock->token, changes->lock);
    undo_free(changes->undo);
    g_clear_error(&changes->refusal);
    g_free(changes->shared);
    g_free(changes);
}

Watcher changes_watcher(Changes *changes)
{
    return access_watcher(&changes->observer);
}
