#!/usr/bin/env bats
# When the run that counts calls is enough for a second round, and when it is not.

load common
load run

# judge [OPTION...]: ./old against ./new, into report.json; $roles are the new side's under valgrind.
# Real time has no say, unless $DECIDE is empty.
judge() {
    rm -rf saved
    cgdiff run --old ./old --new ./new ${DECIDE:+--decide-by "$DECIDE"} --save saved --format json -o report.json "$@"
    cgdiff saved --format json | cmp - report.json
    roles=$(jq -r '[.runs[] | select(.role | IN("timed", "usage") | not) | "\(.role)\(.round)"] |
        sort | join(" ")' saved/new/cgdiff-manifest.json)
}

# pair FLAG...: ./new has 5,000 steps more, and is built with the flags and $BUILDER.
pair() {
    $BUILDER gcc -g -O1 -fno-toplevel-reorder -o old "$FIXTURES/run/luck.c" "$@"
    $BUILDER gcc -g -O1 -fno-toplevel-reorder -o new "$FIXTURES/run/luck.c" "$@" -DSTEPS=6000 -DNEW=1
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    BUILDER="env" DECIDE=Ir
}

@test "a large change that repeats takes one round and the calls, with any number of jobs" {
    pair
    for jobs in 1 4; do
        judge -j $jobs --remeasure
        [ "$roles" = "calls2 measured1" ]
        work_grew_by 5000
        holds report.json '.verdict == "worse" and .noise == "measured" and .rounds == 2
            and .layout == "assumed" and .cause.reasons[0].callee == "work" and .warnings == []
            and .counters.Ir.low == .counters.Ir.high and .counters.Bc.verdict == "worse"'
        jq .groups report.json >"groups$jobs"
    done
    cmp groups1 groups4
    contains "$(cgdiff saved | tr '\n' ' ')" "2 paired rounds (the second of instructions alone)"
}

@test "the sides run at once under the same paths, each with its own files" {
    pair -DPATHS=1
    mv new newer
    cgdiff run --old ./old --new ./newer -j 2 --decide-by Ir --format json -o report.json \
        -- '{scratch}/file'
    work_grew_by 5000
    holds report.json '.verdict == "worse" and .warnings == [] and .notes == []'
}

@test "a hard link into TMPDIR works, and /proc/self/exe stays the program" {
    touch data && mkdir tmp
    pair -DLINKS=1
    TMPDIR=$PWD/tmp judge
    work_grew_by 5000
    pair -DOWN_PATH=1
    judge
    holds report.json '.verdict == "worse" and .counters.Bc.low == 25000 and .counters.Bc.high == 25000'
}

@test "runs that name an IPC object go one at a time" {
    pair -DIPC=1
    judge
    holds report.json 'any(.notes[]; test("one at a time.*IPC"))'
}

@test "a change that follows the seed or an address gets full rounds" {
    for luck in -DSEEDS=1 -DADDRESSES=1; do
        pair $luck
        judge
        contains "$roles" "measured1 measured2"
    done
}

@test "other output under the second seed is seen" {
    pair -DPRINTS=1
    judge --rounds 1
    FIRST_SEED=$(jq -r '.runs[0].seed' saved/new/cgdiff-manifest.json) judge
    holds report.json 'any(.warnings[]; test("output"; "i"))'
}

@test "a change in string routines still gets its probe, and a small one four rounds" {
    pair -DSTRINGS=1
    judge
    contains "$roles" probe1
    build_pair steps
    judge
    contains "$roles" "calls1 measured1 measured2 measured3 measured4"
}

@test "binaries as built are enough only if a matched layout gives the same" {
    need_x86_64
    BUILDER="cgdiff build --"
    pair
    judge
    [ "$roles" = "calls2 measured1" ]
    holds report.json '.layout == "measured" and .counters.Bc.low == 5000 and .counters.Bc.high == 5000'
    contains "$(cgdiff saved --function work | tr -s ' ')" "13 1,000 +5,000"

    pair -DADDRESSES=1
    judge
    [ "$roles" = "as-built1 calls2 measured1" ]
    holds report.json '.layout == "measured" and .counters.Bc.low == 5000 and .counters.Bc.high == 5000
        and .counters.Bc.delta != 5000'
}

@test "misses that could outweigh the instructions get rounds of their own" {
    need_x86_64
    BUILDER="cgdiff build --"
    pair -DMISSES=1
    DECIDE='' judge
    contains "$roles" "measured1 measured2"
    holds report.json '.counters.D1mr.verdict == "better"'
}
