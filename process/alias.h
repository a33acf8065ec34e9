/* A folder that a process knows by another path, which a bind mount in its own namespace gives it.
 * So processes that run at the same time can have the same path for different folders. */
#pragma once

typedef struct {
    const char *real, *seen; /* both exist, and neither text is a part of the other */
} FolderAlias;

/* Both take the text, which may be NULL, and leave it as it is if `alias` is. */
char *alias_to_seen(const FolderAlias *alias, char *text);
char *alias_to_real(const FolderAlias *alias, char *text);
