#include "verdict/causes/short_name.h"

#include <glib.h>
#include <string.h>

#include "match/names/outline.h"

/* `outline` is that of `name`. */
static bool is_copy_constructor(const char *name, const char *outline)
{
    const char *own = g_strrstr(outline, "::"), *parameter = strrchr(name, '(');
    if (!own || !parameter || !g_str_has_suffix(name, " const&)"))
        return false;

    g_autofree char *class = g_strndup(outline, (size_t)(own - outline));
    g_autofree char *type = g_strndup(parameter + 1, strlen(parameter) - strlen("( const&)"));
    g_autofree char *type_outline = outline_of(type);
    return g_str_has_suffix(class, own + strlen("::")) && g_str_equal(class, type_outline);
}

/* "<a::Type as b::Trait>::method" and "<a::Type>::method" become "a::Type::method", unless the type
 * is a parameter, such as T, or no name at all. */
static void drop_trait(GString *text)
{
    const char *type = text->str + 1, *end = strstr(text->str, ">::");
    if (text->str[0] != '<' || !end || !g_ascii_isalpha(*type))
        return;

    size_t length = strspn(type, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_:");
    if ((type + length != end && !g_str_has_prefix(type + length, " as ")) ||
        (g_ascii_isupper(*type) && !memchr(type, ':', length)))
        return;
    g_string_erase(text, (gssize)length + 1, end + 1 - (type + length));
    g_string_erase(text, 0, 1);
}

/* "m::<impl b::Trait for a::Type>::method" becomes "<a::Type>::method", if the type has a path. */
static char *name_by_type(const char *name)
{
    const char *block = strstr(name, "::<impl "), *type = block ? strstr(block, " for ") : NULL;
    if (!type || memchr(name, '<', (size_t)(block - name)))
        return g_strdup(name);

    type += strlen(" for ");
    size_t length = strspn(type, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_:");
    return memchr(type, ':', length) && g_str_has_prefix(type + length, ">::")
               ? g_strconcat("<", type, NULL)
               : g_strdup(name);
}

/* Rust's standard types are known by their own names, which start with a capital. */
static void drop_standard_modules(GString *text)
{
    static const char MODULE[] = G_CSET_a_2_z G_CSET_DIGITS "_:";
    size_t length = strspn(text->str, MODULE);
    bool is_standard = g_str_has_prefix(text->str, "std::") ||
                       g_str_has_prefix(text->str, "core::") ||
                       g_str_has_prefix(text->str, "alloc::");

    if (is_standard && text->str[length - 1] == ':' && g_ascii_isupper(text->str[length]))
        g_string_erase(text, 0, (gssize)length);
}

char *short_name_of(const char *name)
{
    if (g_str_has_suffix(name, SHORT_NAME_COPY))
        return g_strdup(name);

    g_autofree char *typed = name_by_type(name), *outline = outline_of(typed);
    GString *text = g_string_new(*outline ? outline : name);

    g_string_replace(text, "::__cxx11::", "::", 0);
    g_string_replace(text, "::__1::", "::", 0);
    g_string_replace(text, "(anonymous namespace)::", "", 0);
    drop_trait(text);
    drop_standard_modules(text);
    if (is_copy_constructor(name, outline))
        g_string_append(text, SHORT_NAME_COPY);
    return g_string_free(text, FALSE);
}
