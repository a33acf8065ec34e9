#!/usr/bin/env bats
# cgdiff series, bisect and log.

load common
load repository

setup() {
    make_repository
    git checkout -q -b topic
}

# Code that never runs, and moves the code that does.
shift_layout() {
    sed -i "/^static volatile long sink/a long unused_$1(long x) { return x * $1 + sink; }" program.c
}

# start_with STATEMENT...: the program does this first.
start_with() {
    printf '    %s\n' "$@" | sed -i '/^    walk_path(BUILT_IN);/r /dev/stdin' program.c
}

@test "series finds the one regression in 30 commits, and bisect agrees from the notes" {
    for i in $(seq 30); do
        shift_layout "$i"
        ((i != 17)) || steps LOOP 10020
        commit "Commit $i"
    done
    json 1 series --fail-on worse
    holds "$REPORT" '[.commits[].subject] == [range(1; 31) | "Commit \(.)"]'
    holds "$REPORT" '[.commits[] | select(.verdict != "unchanged") | [.subject, .verdict]]
        == [["Commit 17", "worse"]]'
    holds "$REPORT" ".commits[16].commit == \"$(hash_of HEAD~13)\" and .net.verdict == \"worse\""
    holds "$REPORT" '.commits[16].benchmarks[0].rows[0] | .name == "loops" and .file == "program.c"'
    # The start is built again, to time the net effect. Counts alone need no build.
    [ "$(builds)" -eq 32 ]

    json 0 bisect main topic --decide-by Ir
    holds "$REPORT" ".commit == \"$(hash_of HEAD~13)\" and .suspects == []"
    run -0 cgdiff series --rounds 2 --decide-by Ir
    contains "$output" 'Worse: 1 of 30 commits worse'
    contains "$output" 'Net effect'
    grep -E 'worse +\+[0-9]+ +loops' <<<"$output"
    [ "$(wc -L <<<"$output")" -le 72 ]
    [ "$(builds)" -eq 32 ]
    no_worktree_left
}

@test "a series names the cause of each change" {
    steps LOOP 20000 && commit Slower
    run -0 cgdiff series
    contains "$output" 'Cause: '
}

@test "a commit that does not build is reported and skipped, in series and in bisect" {
    commit Fine
    steps LOOP 'no such' && commit Broken
    steps LOOP 12000 && commit Mended
    commit Later
    json 0 series
    holds "$REPORT" '[.commits[].verdict] == ["unchanged", "skipped", "worse", "unchanged"]'
    holds "$REPORT" ".commits[2].baseline.commit == \"$(hash_of HEAD~3)\""
    contains "$ERRORS" 'does not build'

    json 0 bisect main HEAD
    holds "$REPORT" ".commit == \"$(hash_of HEAD~)\" and .suspects == [\"$(hash_of HEAD~2)\"]"
    json 3 bisect HEAD~ HEAD
    json 2 bisect HEAD main

    steps LOOP -1 && commit 'Fails when run'
    json 2 series --fail-on worse HEAD~2
    contains "$ERRORS" 'the last commit'
}

@test "a trailer excuses the net effect only up to its bound" {
    steps LOOP 10050 && commit $'Declared\n\nCgdiff-Accept: loops +1%'
    steps LOOP 10400 && commit 'A little more'
    steps LOOP 10800 && commit 'And more'
    json 1 series --tolerance 5 --fail-on worse
    holds "$REPORT" '[.commits[], .net | .benchmarks[0].fails_gate] == [false, false, false, true]'
    contains "$ERRORS" 'Cgdiff-Accept: loops'

    commit $'Declare the rest\n\nCgdiff-Accept: loops +7.5%'
    json 0 series --tolerance 5 --fail-on worse
}

@test "a mistyped counter is trouble, in new runs and in records, and blames no commit" {
    steps LOOP 11000 && commit One
    commit Two
    for option in --show --sort --decide-by; do
        : >"$BUILD_LOG"
        json 2 series "$option" Bogus
        contains "$ERRORS" "no counter 'Bogus'"
        [[ $ERRORS != *skipped* && $(builds) == 1 ]]
    done
    json 0 series
    for command in series 'bisect main topic'; do
        # shellcheck disable=SC2086  # several words
        json 2 $command --show Bogus
        contains "$ERRORS" "no counter 'Bogus'"
    done
}

@test "merges: the net effect leaves out what main brought, and bisect enters a side branch" {
    git checkout -q -b side
    commit 'Side one'
    steps LOOP 11000 && commit 'Side two'
    commit 'Side three'
    git checkout -q main
    start_with 'sort();' && commit 'Main does more'
    git checkout -q topic
    as_author merge -q --no-ff -m 'Merge main' main
    json 0 series
    holds "$REPORT" '[.commits[].subject] == ["Merge main"]'
    as_author merge -q --no-ff -m 'Merge side' side
    json 0 series
    holds "$REPORT" '[.commits[] | select(.verdict == "worse").subject] | sort
        == ["Merge main", "Merge side", "Side two"]'
    holds "$REPORT" ".net | .baseline.commit == \"$(hash_of main)\"
        and (.benchmarks[0].rows | map(.name) | index(\"sort\") | not)"
    json 0 bisect main topic
    holds "$REPORT" ".commit == \"$(hash_of side~)\""
}

@test "incremental builds run setup once a worktree, and --clean removes the worktrees" {
    # shellcheck disable=SC2016  # for the build's shell
    sed -i 's|^command = .*|&\nsetup = pwd >>"$BUILD_LOG.setup"\nincremental = true|' cgdiff.ini
    for i in 1 2 3 4; do
        steps LOOP "1${i}000" && commit "Commit $i"
    done
    json 0 series main..topic~
    json 0 series
    kept=$(sort -u "$BUILD_LOG.setup")
    json 0 check --clean
    holds "$REPORT" '.verdict == "worse"'
    [ "$(wc -l <<<"$kept")" -eq 2 ]
    no_worktree_left
}

@test "noise gets more rounds where they may settle it, and an explanation where they cannot" {
    # The extra work follows the round's seed, and the next commit draws it from another digit.
    start_with 'const char *const *env = argv + stack[0] + 1;' \
        'while (*(const long *)*env != *(const long *)"CGDIFF_S") env++;' \
        'for (long i = (*env)[12 + DIGIT] % 8 * SORT_STEPS; i > 0; i--) sink = sink + 1;'
    echo '#define DIGIT 1' >>steps.h
    echo 'as-built = true' >>cgdiff.ini
    steps SORT 3 && commit 'Be noisy'
    sed -i 's/DIGIT 1/DIGIT 2/' steps.h && commit 'Change nothing'
    cgdiff record HEAD~ HEAD
    cgdiff log -o ../before.json
    cgdiff series HEAD~ -o ../report.json
    holds ../report.json '.commits[0].benchmarks[0] | .rounds > 4 and .verdict == "unchanged"'
    [ "$(records HEAD~)" -ge 2 ]
    # The extra rounds do not move the points of the log.
    cgdiff log -o ../after.json
    cmp ../before.json ../after.json

    steps SORT 500 && commit 'Be very noisy'
    sed -i 's/DIGIT 2/DIGIT 1/' steps.h && commit 'Change nothing again'
    run -0 cgdiff series HEAD~ --rounds 4
    contains "$output" 'The least certain result is'
}

@test "a program that takes its seed from the clock gets no finding for being run later" {
    start_with 'long now[2] = {0};' 'call(SYS_clock_gettime, 0, (long)now, 0);' \
        'unsigned long seed = now[0] * 0x9e3779b97f4a7c15UL;' \
        'for (long i = (seed ^ seed >> 29) * seed >> 55; i > 0; i--) sink = sink + 1;'
    commit 'Read the clock'
    shift_layout 1 && commit 'Change nothing'
    steps LOOP 20000 && commit 'Do more'
    run -0 cgdiff series HEAD~2 -j 8 -o ../report.json
    holds ../report.json '[.commits[].verdict | IN("worse", "better", "mixed")] == [false, true]'
    run -0 cgdiff log -o ../log.json
    holds ../log.json '.commits[1].benchmarks[0].verdict | . != "worse" and . != "better"'
}

@test "a change far beyond what the clock does stands without running in turns" {
    start_with 'long now[2] = {0};' 'call(SYS_clock_gettime, 0, (long)now, 0);' \
        'for (long i = now[0] % 16; i > 0; i--) sink = sink + 1;'
    commit 'Read the clock'
    steps LOOP 50000 && commit 'Do much more'
    json 0 series HEAD~
    holds "$REPORT" '.verdict == "worse" and .notes == []'
    cgdiff log -o ../log.json
    holds ../log.json '.commits[1].benchmarks[0].verdict == "worse"'
}

# with_ids_from NUMBER COMMAND...
with_ids_from() {
    # shellcheck disable=SC2016  # for the inner shell
    unshare --map-root-user --pid --fork --mount-proc sh -c \
        'until : & wait; [ $! -ge "$0" ]; do :; done; "$@"' "$@"
}

@test "a shell does not seem faster for being recorded when process ids were shorter" {
    with_ids_from 1 true || skip "no namespace for process ids"
    printf '%s\n' '#!/bin/sh' 'exec ./program "$@"' >wrapper
    chmod +x wrapper
    sed -i 's|^program = .*|program = ./wrapper|' cgdiff.ini
    commit 'Wrap the program'
    with_ids_from 1000 cgdiff record
    steps LOOP 10001 && commit 'Take one more step, which costs less than a digit'
    with_ids_from 100 cgdiff record
    cgdiff log -o ../log.json
    holds ../log.json '.commits[1].benchmarks[0] | .percent > 0 and .verdict == "worse"'
    with_ids_from 1000 cgdiff series HEAD~ -o ../report.json
    holds ../report.json '.verdict == "worse" and .notes == [] and .commits[0].baseline.stored'
}

@test "log shows the history in every format, and points out drift" {
    for i in 1 2 3 4; do
        steps LOOP "100${i}0" && commit "=Step <b>$i</b>"
    done
    cgdiff record --rounds 2 main main..topic
    run -0 cgdiff log
    contains "$output" 'Slow drift in'
    run -1 cgdiff log --fail-on worse -o ../log.json
    holds ../log.json '[.commits[].benchmarks[0].verdict] == [null] + [range(4) | "worse"]'
    holds ../log.json ".drift[0] | .from == \"$(hash_of main)\" and .to == \"$(hash_of topic)\""
    run -0 cgdiff log --format html
    contains "$output" '<div class="chart"'
    [[ $output != *'<b>1'* ]]
    run -0 cgdiff log --format csv -n 2
    [ "${#lines[@]}" -eq 3 ]
    contains "$output" "'=Step"

    # A record made another way is kept apart.
    steps LOOP 50000 && commit Last
    cgdiff record --rounds 2 --seed 5
    run -0 cgdiff log -o ../log.json
    holds ../log.json '.commits[-1].benchmarks[0] | .verdict == null and (.setting | contains("seed"))'
}

@test "log reads GHC's perf notes" {
    as_author notes --ref=perf add -m $'local\tT1\tnormal\tbytes allocated\t100\n\n"local"\tT1\tnormal\tbytes allocated\t300'
    commit Next
    as_author notes --ref=perf add -m $'local\tT1\tnormal\tbytes allocated\t220\nnot a line'
    as_author notes --ref=ci/perf add -m $'x86_64-linux\tT1\tnormal\tbytes allocated\t999'
    run -0 cgdiff log -o ../log.json
    contains "$output" 'not five fields'
    holds ../log.json '[.commits[].benchmarks[] | [.value, .percent, .measured_by]]
        == [[200, null, "local"], [220, 10, "local"], [999, null, "CI"]]'
}
