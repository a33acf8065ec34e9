/* A function's name as a programmer would say it. */
#pragma once

/* What ends the name of a copy constructor. */
#define SHORT_NAME_COPY " (copy)"

/* Its outline, without what nobody writes: `std::basic_string::append`, `HashMap::entry` and
 * `String::clone`. A copy constructor ends in " (copy)". The caller frees it. */
char *short_name_of(const char *name);
