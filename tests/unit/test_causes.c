#include <math.h>

#include "model/frames.h"
#include "tests/unit/unit.h"
#include "verdict/causes/edits.h"
#include "verdict/causes/library_shares.h"
#include "verdict/causes/short_name.h"

static void assert_short(const char *name, const char *expected)
{
    g_autofree char *brief = short_name_of(name), *again = short_name_of(brief);
    assert_string_equal(brief, expected);
    assert_string_equal(again, expected);
}

static void names_are_as_programmers_say_them(G_GNUC_UNUSED void **state)
{
    assert_short("malloc", "malloc");
    assert_short("std::__cxx11::basic_string<char>::append(char const*)",
                 "std::basic_string::append");
    assert_short("std::vector<int>::vector(std::vector<int> const&)", "std::vector::vector (copy)");
    assert_short("v::impls::<impl core::cmp::Ord for v::Tag>::cmp", "v::Tag::cmp");
    assert_short("v::impls::<impl core::cmp::Ord for u8>::cmp", "v::impls::cmp");
    assert_short("Point::Point(Vector const&)", "Point::Point");
    assert_short("<alloc::string::String as core::clone::Clone>::clone", "String::clone");
    assert_short("std::collections::hash::map::HashMap<K,V,S>::entry", "HashMap::entry");
    assert_short("core::ptr::drop_in_place<app::Tree>", "core::ptr::drop_in_place");
    assert_short("<char as xml::CharExt>::is_space", "char::is_space");
    assert_short("<alloc::string::String>::push", "String::push");
    assert_short("<T as core::convert::Into<U>>::into", "<T as core::convert::Into>::into");
}

static void assert_definition(const char *source, const char *expected)
{
    g_autofree char *text = edits_definition_at(source);
    assert_string_equal(text, expected);
}

static void a_definition_ends_at_its_brace(G_GNUC_UNUSED void **state)
{
    assert_definition("int f(void) /* } */\n{\n  if (a) { b; } // }\n}\nint g;",
                      "intf(void){if(a){b;}}");
    assert_definition("f() { put('}', \"\\\" }\"); } g", "f(){put('}',\"\\\" }\");}");
    assert_definition("fn f<'a>(x: &'a [u8; 2]) { x } g", "fnf<'a>(x:&'a[u8;2]){x}");
    assert_definition("let n = v.map(|x| x + 1); g", "letn=v.map(|x|x+1);");
    assert_definition("f() { \"cut \\", "f(){\"cut \\");
}

static void frames_are_read_as_written(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Names) names = names_new();
    InlineFrame frame;

    frames_append(text, &(InlineFrame){"main", "a\tb\n.c", 12});
    frames_append(text, &(InlineFrame){"size", "vector", 0, true, true});
    const char *at = g_string_append(text, "0\t1\tcut")->str;
    assert_true(frames_next(&at, names, &frame) && frame.line == 12 && !frame.is_library);
    assert_string_equal(frame.file, "a b .c");
    assert_true(frames_next(&at, names, &frame) && frame.is_library && frame.is_entry);
    assert_string_equal(frame.function, "size");
    assert_false(frames_next(&at, names, &frame));
}

enum { SYMBOLS = 12, PAYERS = 4 };

/* Symbols call only later ones, and each call gets a random part of its callee's whole cost. */
static void check_random_calls(GRand *random)
{
    g_autoptr(LibraryShares) shares = library_shares_new(SYMBOLS);
    double own[SYMBOLS], whole[SYMBOLS] = {0}, unpaid[PAYERS] = {0};

    for (uint32_t callee = SYMBOLS; callee-- > 0;) {
        double left = whole[callee] += own[callee] = g_rand_double_range(random, 1, 1000);
        for (uint32_t caller = 0; caller < callee; caller++) {
            double part = g_rand_boolean(random) ? left * g_rand_double(random) / 2 : 0;
            library_shares_add_call(shares, caller, callee, part);
            whole[caller] += part;
            left -= part;
        }
        uint32_t payer = (uint32_t)g_rand_int_range(random, 0, PAYERS);
        library_shares_add_entry(shares, payer, callee, left);
        unpaid[payer] += left;
    }
    library_shares_solve(shares);
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
        const GArray *parts = library_shares_of(shares, symbol);
        for (guint i = 0; i < parts->len; i++)
            unpaid[g_array_index(parts, LibraryShare, i).payer] -=
                own[symbol] * g_array_index(parts, LibraryShare, i).share;
    }
    for (size_t payer = 0; payer < PAYERS; payer++)
        assert_true(fabs(unpaid[payer]) < 1e-6);
}

static void each_caller_pays_its_inclusive_cost(G_GNUC_UNUSED void **state)
{
    for (guint32 seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        check_random_calls(random);
    }
}

static void a_cycle_is_shared_as_one(G_GNUC_UNUSED void **state)
{
    g_autoptr(LibraryShares) shares = library_shares_new(4);

    library_shares_add_entry(shares, 7, 0, 30);
    library_shares_add_entry(shares, 8, 1, 10);
    library_shares_add_call(shares, 0, 1, 500);
    library_shares_add_call(shares, 1, 0, 400);
    library_shares_add_call(shares, 1, 2, 5);
    library_shares_solve(shares);
    for (uint32_t symbol = 0; symbol < 3; symbol++) {
        const LibraryShare *first =
            &g_array_index(library_shares_of(shares, symbol), LibraryShare, 0);
        assert_true(first->payer == 7 && first->share == 0.75);
    }
    assert_int_equal(g_array_index(library_shares_of(shares, 3), LibraryShare, 0).payer,
                     PAYER_NOBODY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_as_programmers_say_them),
        cmocka_unit_test(a_definition_ends_at_its_brace),
        cmocka_unit_test(frames_are_read_as_written),
        cmocka_unit_test(each_caller_pays_its_inclusive_cost),
        cmocka_unit_test(a_cycle_is_shared_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
