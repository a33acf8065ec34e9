#!/usr/bin/env bats
# The cause of a change, and library code charged to the function that uses it.

load common
load attribution

WORDS=$BATS_TEST_DIRNAME/../../examples/words.c

# measure [OPTION...]: ./old against ./new, into saved/, report.json and $text.
measure() {
    cgdiff run --old ./old --new ./new --rounds 2 --save saved --format json "$@" >report.json
    text=$(cgdiff saved | tr -s ' \n' ' ')
    holds report.json '([.charged.rows[].delta] | add) - .counters.Ir.delta | fabs < 0.01'
}

charged_row() {
    holds report.json "[.charged.rows[] | select(.name | test(\"$1\"))][0] | $2"
}

@test "the cause is the caller that calls less often, in every form of report" {
    gcc -O2 -g -o old "$WORDS"
    gcc -O2 -g -o new "$WORDS" -DNEW
    measure
    local cause="Cause: count_word calls find_slot 343 fewer times."
    contains "$text" "rounds. $cause The gain"
    [ "$(cgdiff saved --brief | sed -n 2p)" = "$cause" ]
    # shellcheck disable=SC2016 # Markdown's backquotes
    contains "$(cgdiff saved --format markdown)" 'Cause: `count_word` calls `find_slot` 343'
    holds report.json '.rows[0].name == "hash" and (.cause | .function == "count_word" and
        .reasons[0].calls == {old: 20343, new: 20000, estimated: false})'
}

@test "calls are counted where they were inlined" {
    cat >program.c <<END
static volatile int sink, often = OFTEN;
__attribute__((always_inline)) static inline void leaf(void)
{
    sink = 1;
    for (int i = 0; i < 100; i++)
        sink += i;
}
int main(void)
{
    for (int i = often; i > 0; i--)
        leaf();
}
END
    for compiler in gcc clang; do
        need $compiler
        $compiler -O2 -gdwarf-4 -o old program.c -DOFTEN=100
        $compiler -O2 -gdwarf-4 -o new program.c -DOFTEN=300
        profile_pair --tool=callgrind --dump-instr=yes
        report_with_binaries
        holds report.json '.cause | .function == "main" and (.reasons[0] | .callee == "leaf" and
            .calls == {old: 100, new: 300, estimated: true})'
    done
}

@test "a function that was merely inlined does not lead the calls" {
    build_pair gcc -g "$SOURCES/main.c" "$SOURCES/work.c"
    profile_pair --tool=callgrind --dump-instr=yes
    for side in old new; do
        mkdir $side.runs && tee $side.runs/{1,2,3}.out <$side.out >$side.runs/4.out
    done
    for by in function symbol; do
        run -0 cgdiff --paired old.runs new.runs --old-binary old --new-binary new --by $by
        contains "$output" churn
        [[ $output != *"no longer called"* ]]
    done
}

@test "C++: malloc and the standard library are charged to the function that copies" {
    need g++
    g++ -O2 -g -o old "$SOURCES/by_value.cpp"
    g++ -O2 -g -o new "$SOURCES/by_value.cpp" -DNEW
    measure
    contains "$text" "count_long now calls std::basic_string::basic_string (copy) about 2,000 times"
    [[ $text =~ "The program allocates "[0-9,]+" more times." ]]
    holds report.json '.charged.rows[0].name | test("count_long")'
    holds report.json 'all(.charged.rows[]; .change != "finding" or (.name | test("malloc|std::") | not)
        or .file == "by_value.cpp")'
    charged_row sort_words '.callees[0].name == "std::sort" and .callees[0].delta > 1000'
    # It allocates as well, and no more than before.
    charged_row make_words '. == null or (.delta | fabs) < 1000'
    holds report.json 'any(.rows[]; .name == "malloc" and .change == "finding")'
    contains "$(cgdiff saved --by function)" _int_free
    [[ $text != *_int_free* ]]

    profile_pair
    report_with_binaries
    holds report.json '.cause == null and any(.charged.rows[]; .name | test("free"))'
    charged_row count_long 'any(.callees[]; .name | test("basic_string"))'
}

@test "Rust: generics and the allocator are charged to the function that clones" {
    need rustc
    rustc -O -g -o old "$SOURCES/cloning.rs"
    rustc -O -g -o new "$SOURCES/cloning.rs" --cfg new
    measure --tool callgrind
    holds report.json '.cause | .function == "cloning::total" and .share > 0.9 and
        .reasons[0].kind == "new_call" and (.reasons[0].callee | test("to_vec"))'
}

@test "an edit that acts from a distance is named beside the function that pays for it" {
    mkdir a b
    sed 's/^static unsigned hash/__attribute__((noinline)) &/' "$WORDS" >a/words.c
    sed 's/sum \* 31/sum * 5/' a/words.c >b/words.c
    gcc -O2 -g -o old a/words.c
    gcc -O2 -g -o new b/words.c
    measure
    holds report.json '.cause | .function == "find_slot" and .edited == ["hash"]'
    contains "$text" "Its own source is the same; the edit is in hash."
}

@test "PLT stubs are called so" {
    printf '%s\n' 'cmd: p' 'events: Ir Dr Dw Bc Bi' fl=a.c fn=f '1 9000 0 0 0 0' 'fl=???' 'fn=???' \
        '0 100 80 10 5 70' 'summary: 9100 80 10 5 70' >old.out
    sed 's/100 80 10 5 70/600 580 10 5 570/' old.out >new.out
    report
    holds report.json '.rows[0] | .name == "???" and .flags == ["unnamed", "stubs"]'
    contains "$(cgdiff old.out new.out)" "(PLT stubs)"
}

@test "a callee that gave way to its twin in another class is not taken for the cause" {
    cat >program.cpp <<END
static volatile int sink;
#define LOOP(name, turns) \\
    __attribute__((noinline)) static void name() { for (int i = 0; i < turns; i++) sink = i; }
struct Reader { LOOP(store, 1000) };
struct Parser { LOOP(store, 1000) };
__attribute__((constructor)) static void start() { Reader::store(), Parser::store(); }
LOOP(scan, 100)
int main()
{
    for (int i = 0; i < 100; i++) {
        OWNER::store();
        if (i < SCANS)
            scan();
    }
}
END
    g++ -O1 -g -o old program.cpp -DOWNER=Reader -DSCANS=100
    g++ -O1 -g -o new program.cpp -DOWNER=Parser -DSCANS=10
    measure
    contains "$text" "main calls scan 90 fewer times."
}

@test "a call that gave way to another, or that now goes through a cache, is told as such" {
    cat >program.c <<END
static volatile int sink;
__attribute__((noinline)) static void search(void) { for (int i = 0; i < 500; i++) sink = i; }
__attribute__((noinline, unused)) static void guess(void) { for (int i = 0; i < 50; i++) sink = i; }
__attribute__((noinline, unused)) static void cached(void)
{
    static int uses;
    for (int i = 0; i < 30; i++)
        sink = i;
    if (uses++ % 10 == 0)
        search();
}
int main(void)
{
    for (int i = 0; i < 100; i++)
        LOOKUP();
}
END
    gcc -O1 -g -o old program.c -DLOOKUP=search -Wno-unused
    gcc -O1 -g -o new program.c -DLOOKUP=guess -Wno-unused
    measure --decide-by Ir
    contains "$text" "main no longer calls search (100 times before), but now calls guess 100 times."
    gcc -O1 -g -o new program.c -DLOOKUP=cached -Wno-unused
    measure --decide-by Ir
    contains "$text" "main calls search 90 fewer times, now through cached."
    holds report.json '.cause.reasons | length == 1 and .[0].through == "cached"'
}

@test "a copy that recurses through the standard library is charged to the function that makes it" {
    need g++
    cat >program.cpp <<END
#include <vector>
struct Tree { int value; std::vector<Tree> children; };
static Tree grow(int depth)
{
    return {depth, depth ? std::vector<Tree>(2, grow(depth - 1)) : std::vector<Tree>()};
}
static volatile int sink;
__attribute__((noinline)) static void look(const Tree &tree) { sink = tree.children[0].value; }
__attribute__((noinline)) static void visit(const Tree &tree)
{
    KIND own = tree;
    look(own);
}
int main()
{
    Tree tree = grow(5);
    for (int i = 0; i < 100; i++)
        visit(tree);
}
END
    g++ -O2 -g -o old program.cpp -DKIND='const Tree &'
    g++ -O2 -g -o new program.cpp -DKIND=Tree
    measure --decide-by Ir
    holds report.json '.cause | (.function | test("visit")) and .share > 0.9 and
        (.reasons[0].callee | test("Tree::Tree"))'
    contains "$text" "Cause: visit now calls Tree::Tree (copy)"
}
