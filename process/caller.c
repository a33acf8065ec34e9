#include "process/caller.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

static ssize_t read_some(const WatchedCall *call, uint64_t address, void *bytes, size_t size)
{
    return process_vm_readv(call->thread, &(struct iovec){bytes, size}, 1,
                            &(struct iovec){(void *)(uintptr_t)address, size}, 1, 0);
}

static bool is_whole(ssize_t done, size_t size)
{
    if (done >= 0 && (size_t)done < size)
        errno = EFAULT;
    return done == (ssize_t)size;
}

bool caller_read(const WatchedCall *call, uint64_t address, void *bytes, size_t size)
{
    return is_whole(read_some(call, address, bytes, size), size);
}

bool caller_write(const WatchedCall *call, uint64_t address, const void *bytes, size_t size)
{
    return is_whole(process_vm_writev(call->thread, &(struct iovec){(void *)bytes, size}, 1,
                                      &(struct iovec){(void *)(uintptr_t)address, size}, 1, 0),
                    size);
}

static char *proc_path(const WatchedCall *call, const char *name)
{
    return g_strdup_printf("/proc/%d/%s", call->thread, name);
}

char *caller_link(const WatchedCall *call, const char *name)
{
    g_autofree char *path = proc_path(call, name);
    return alias_to_real(call->alias, g_file_read_link(path, NULL));
}

char *caller_file(const WatchedCall *call, const char *name)
{
    g_autofree char *path = proc_path(call, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? alias_to_real(call->alias, text) : NULL;
}

char *caller_descriptor(const WatchedCall *call, uint64_t fd)
{
    g_autofree char *name =
        (int)fd == AT_FDCWD ? g_strdup("cwd") : g_strdup_printf("fd/%d", (int)fd);
    return caller_link(call, name);
}

char *caller_path_in(const WatchedCall *call, unsigned argument, bool relative)
{
    char path[PATH_MAX] = "";

    /* Some calls take no path at all for the descriptor's own file. */
    if (call->args[argument] && read_some(call, call->args[argument], path, sizeof path - 1) <= 0)
        return NULL;
    if (g_path_is_absolute(path))
        return alias_to_real(call->alias, g_strdup(path));

    g_autofree char *folder =
        caller_descriptor(call, relative ? call->args[argument - 1] : (uint64_t)AT_FDCWD);
    return folder && g_path_is_absolute(folder)
               ? alias_to_real(call->alias, g_build_filename(folder, path, NULL))
               : NULL;
}

char *caller_path(const WatchedCall *call)
{
    return caller_path_in(call, call->rule->path, call->rule->relative);
}

pid_t caller_status(const WatchedCall *call, const char *field)
{
    g_autofree char *status = caller_file(call, "status"),
                    *start = g_strconcat("\n", field, ":", NULL);
    char *line = status ? strstr(status, start) : NULL;

    if (!line)
        return 0;
    line[1 + strcspn(line + 1, "\n")] = '\0';
    const char *last = strrchr(line, '\t');
    return last ? (pid_t)strtol(last, NULL, 10) : 0;
}
