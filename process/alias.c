#include "process/alias.h"

#include <glib.h>

static char *replace(char *text, const char *from, const char *to)
{
    g_autofree char *given = text;
    GString *replaced = g_string_new(given);

    g_string_replace(replaced, from, to, 0);
    return g_string_free(replaced, FALSE);
}

char *alias_to_seen(const FolderAlias *alias, char *text)
{
    return alias && text ? replace(text, alias->real, alias->seen) : text;
}

char *alias_to_real(const FolderAlias *alias, char *text)
{
    return alias && text ? replace(text, alias->seen, alias->real) : text;
}
