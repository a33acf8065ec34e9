#include "process/namespace.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_text(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool written = write(fd, text, strlen(text)) > 0;
    close(fd);
    return written;
}

static bool map_to_itself(const char *path, unsigned id)
{
    char line[sizeof "4294967295 4294967295 1"];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    return write_text(path, line);
}

/* The program keeps its user and group, and loses the namespace's privileges when it starts. */
static bool unshare_ids(void)
{
    unsigned user = geteuid(), group = getegid();

    return unshare(CLONE_NEWPID | CLONE_NEWNS) == 0 ||
           (unshare(CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS) == 0 &&
            map_to_itself("/proc/self/uid_map", user) &&
            write_text("/proc/self/setgroups", "deny") &&
            map_to_itself("/proc/self/gid_map", group));
}

static bool wait_for_success(pid_t child)
{
    int status = 0;
    return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

/* Returns only in the child, or on failure. */
static bool continue_in_child(void)
{
    pid_t child = _Fork();
    if (child <= 0)
        return child == 0;
    closefrom(0);
    _exit(wait_for_success(child) ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* ns_last_pid applies to the writer's own namespace. Where the kernel lacks it, short-lived
 * children use up some ids instead. */
static void skip_to(pid_t id)
{
    enum { MOST_USED_UP = 64 };
    char last[sizeof "-2147483648"];

    snprintf(last, sizeof last, "%d", id - 1);
    if (write_text("/proc/sys/kernel/ns_last_pid", last))
        return;
    for (int i = 0; i < id % MOST_USED_UP; i++) {
        pid_t child = _Fork();
        if (child == 0)
            _exit(EXIT_SUCCESS);
        wait_for_success(child);
    }
}

/* The first process in a namespace is its init. A program whose parent is that one would take
 * itself for an orphan, so there is one more. */
bool namespace_enter(pid_t id, const FolderAlias *alias)
{
    if (!unshare_ids() || !continue_in_child() || getpid() != 1 ||
        mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0 ||
        mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) != 0 ||
        (alias && mount(alias->real, alias->seen, NULL, MS_BIND, NULL) != 0))
        return false;
    skip_to(id);
    return continue_in_child();
}

static gpointer try_entering(G_GNUC_UNUSED gpointer data)
{
    enum { ANY_ID = 128 };
    pid_t child = fork();

    if (child == 0)
        _exit(namespace_enter(ANY_ID, &(FolderAlias){"/proc", "/proc"}) ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE);
    return GINT_TO_POINTER(child > 0 && wait_for_success(child));
}

bool namespace_is_available(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, try_entering, NULL) != NULL;
}
