#include "process/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/interrupt.h"

/* Unlike mkdtemp(), this takes only small letters, so that a program that sorts the characters of a
 * path into classes does the same work for every name. */
static char *path_for(const char *parent, uint64_t number)
{
    enum { LETTERS = 'z' - 'a' + 1 };
    char name[] = "cgdiff-XXXXXXXX";

    for (char *c = strchr(name, 'X'); *c; c++, number /= LETTERS)
        *c = (char)('a' + number % LETTERS);
    return g_build_filename(parent, name, NULL);
}

Scratch *scratch_new_in(const char *parent, GError **error)
{
    g_autofree char *real = realpath(parent, NULL);

    while (real) {
        g_autofree char *path = path_for(real, (uint64_t)g_random_int() << 32 | g_random_int());
        if (mkdir(path, S_IRWXU) == 0)
            return g_memdup2(&(Scratch){g_steal_pointer(&path), -1}, sizeof(Scratch));
        if (errno != EEXIST)
            break;
    }
    error_set(error, "cannot make a temporary folder in %s: %s; set TMPDIR to a writable one",
              parent, g_strerror(errno));
    return NULL;
}

enum { CLAIM_LATER = -1, CLAIM_NEVER = -2 };

/* Returns the locked descriptor of an empty folder. Only the holder of its lock removes one, so it
 * is still at that path if it has not been removed by the time that we hold it. */
static int claim(const char *path)
{
    bool is_new = mkdir(path, S_IRWXU) == 0;
    if (!is_new && errno != EEXIST)
        return CLAIM_NEVER;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat info;

    if (fd < 0)
        return errno == ENOENT ? CLAIM_LATER : CLAIM_NEVER;
    bool is_locked = flock(fd, LOCK_EX | LOCK_NB) == 0,
         is_busy = !is_locked && errno == EWOULDBLOCK;
    bool is_ours = fstat(fd, &info) == 0 && info.st_uid == geteuid();
    if (is_locked && is_ours && info.st_nlink > 0 && is_new)
        return fd;

    /* One that is there and not locked was left by a cgdiff that was killed. */
    bool may_come =
        is_ours &&
        (is_busy || (is_locked && (info.st_nlink == 0 || scratch_remove_tree(path, NULL))));
    close(fd);
    return may_come ? CLAIM_LATER : CLAIM_NEVER;
}

Scratch *scratch_new_named(const char *parent, uint64_t number, unsigned patience, GError **error)
{
    enum { PAUSES_A_SECOND = 50 };
    g_autofree char *real = realpath(parent, NULL), *path = real ? path_for(real, number) : NULL;
    int lock = path ? claim(path) : CLAIM_NEVER;

    for (unsigned i = 0;
         lock == CLAIM_LATER && i <= patience * PAUSES_A_SECOND && !interrupt_signal(); i++) {
        g_usleep(G_USEC_PER_SEC / PAUSES_A_SECOND);
        lock = claim(path);
    }
    return lock < 0 ? scratch_new_in(parent, error)
                    : g_memdup2(&(Scratch){g_steal_pointer(&path), lock}, sizeof(Scratch));
}

Scratch *scratch_new(GError **error)
{
    return scratch_new_in(g_get_tmp_dir(), error);
}

void scratch_abandon(Scratch *scratch)
{
    if (scratch && scratch->lock >= 0)
        close(scratch->lock);
    if (scratch)
        g_free(scratch->path);
    g_free(scratch);
}

void scratch_free(Scratch *scratch)
{
    if (scratch)
        scratch_remove_tree(scratch->path, NULL);
    scratch_abandon(scratch);
}

/* Returns an errno value, or 0. Goes on after a failure, to leave as little as it can. */
static int remove_at(int parent, const char *name)
{
    struct stat info;

    if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? 0 : errno;
    if (!S_ISDIR(info.st_mode))
        return unlinkat(parent, name, 0) == 0 ? 0 : errno;

    /* Some build tools leave folders that even their owner may not write to. */
    if ((info.st_mode & S_IRWXU) != S_IRWXU)
        fchmodat(parent, name, S_IRWXU, 0);
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder)
        return errno;

    int failure = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, ".."))
            continue;
        int result = remove_at(fd, entry->d_name);
        failure = failure ? failure : result;
    }
    closedir(folder);
    if (failure)
        return failure;
    return unlinkat(parent, name, AT_REMOVEDIR) == 0 ? 0 : errno;
}

bool scratch_remove_tree(const char *path, GError **error)
{
    int failure = remove_at(AT_FDCWD, path);
    return !failure || error_fail(error, "cannot remove %s: %s", path, g_strerror(failure));
}

bool scratch_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, S_IRWXU) == 0 ||
           error_fail(error, "cannot make the folder %s: %s", path, g_strerror(errno));
}
