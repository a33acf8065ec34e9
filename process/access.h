/* The files that a process and its descendants read, run and change. */
#pragma once

#include "process/watch.h"

typedef enum {
    ACCESS_READ,   /* it need not exist */
    ACCESS_KERNEL, /* a device, or a file in /proc or /sys, is read; its path is as it was given */
    ACCESS_RUN,    /* it is about to be executed */
    ACCESS_LOAD,   /* it is being mapped as code */
    ACCESS_CHANGE, /* it is about to be made, written to or removed */
    ACCESS_MOVE,   /* `source`, and all that is below it, is about to take its place */
    ACCESS_SHARE,  /* a name that is no file, such as a port; `path` says in words what it is */
} AccessKind;

/* Paths are absolute, and lead through no link. */
typedef struct {
    AccessKind kind;
    const char *path, *source;
    const WatchedCall *call;
    bool writes;   /* for a read: it is opened for writing too */
    bool in_place; /* for a change: it is to the file itself, and so shows under its other names */
} Access;

typedef struct {
    /* Comes before the access. Returns an errno with which to refuse it, or 0. */
    int (*see)(const Access *access, void *data);
    void *data;
    bool changes_only; /* spares the process most of the waiting */

    /* A file that is opened for reading and writing, as a database is, counts as changed only when
     * it is written to. That means looking at every write. */
    bool sees_writes;
} AccessObserver;

/* Borrows the observer. */
Watcher access_watcher(AccessObserver *observer);

/* An absolute path with the links in its folder resolved. The end of it need not exist. */
char *access_resolve_folder(const char *path);
