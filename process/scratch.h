/* Temporary folders that go away with everything in them. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    char *path; /* absolute, under TMPDIR; its length does not vary from one to the next */
    int lock;   /* a descriptor whose lock shows that a named folder is in use, or -1 */
} Scratch;

Scratch *scratch_new(GError **error);
Scratch *scratch_new_in(const char *parent, GError **error); /* in place of TMPDIR */

/* Its name follows from `number`. This waits for another cgdiff that is using that one, but takes
 * another name after `patience` seconds, or if it is another user's. */
Scratch *scratch_new_named(const char *parent, uint64_t number, unsigned patience, GError **error);
enum { SCRATCH_PATIENCE = 300 };

void scratch_free(Scratch *scratch);
void scratch_abandon(Scratch *scratch); /* leaves the folder where it is */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Removes a file, or a folder and all below it, without following links. */
bool scratch_remove_tree(const char *path, GError **error);

/* Makes a private folder, and those above it that are missing. */
bool scratch_make_folder(const char *path, GError **error);
