# Reads the reports that bench/layouts/run made, named PROJECT/KIND-DETAIL.json.

def is_finding: . == "better" or . == "worse";
def line($title; check): map(check) | "| \($title) | \(map(select(.)) | length) of \(length) |";
def known: first(.rows[] | select(.name == "known_work") | .counters.Ir.delta) // 0;
def unlinked($title):
  (map(select(.detail | startswith("null")))
   | line("\($title): false alarms"; .verdict | is_finding or . == "mixed")),
  (map(select(.detail | startswith("real")))
   | (group_by(.detail)[] | line("... \(.[0].detail[5:])% more instructions: found"; .verdict == "worse")),
     line("... with the wrong sign"; .verdict == "better"));

[inputs | .benchmarks[0] + (input_filename | capture("(?<project>[^/]*)/(?<kind>[a-z]*)-(?<detail>.*)[.]json"))]
| map(select(.kind == "null")) as $null
| map(select(.kind == "real")) as $real
| map(select(.kind == "misses")) as $misses
| map(select(.kind == "bare")) as $bare
| map(select(.kind == "files")) as $files
| [.[] as $commit | select($commit.kind == "commit") | .[]
   | select(.kind == "reference" and .project == $commit.project and .detail == $commit.detail)
   | {own: $commit.counters.Ir, reference: .counters.Ir}] as $commits
| "| Check | Count |", "|---|--:|",
  (. - $bare - $files | line("Layout was measured"; .layout == "measured")),
  ($null | line("No change: false alarms"; .verdict | is_finding or . == "mixed")),
  ($null | line("No change: called `unchanged`"; .verdict == "unchanged")),
  ([$null[].counters[]] | line("No change: false alarms in any one counter"; .verdict | is_finding)),
  ($real | group_by(.detail)[] | line("\(.[0].detail)% more instructions: found"; .verdict == "worse")),
  ($real | line("... with the changed function first"; .rows[0].name == "known_work")),
  ($real | line("... with an interval that covers the truth"; .counters.Ir.low <= known and known <= .counters.Ir.high)),
  ([($real + $null)[].rows[] | select(.change == "finding")] | line("Flagged rows that are false"; .name != "known_work")),
  ($misses | group_by(.detail)[] | line("3% more `\(.[0].detail)` at equal instructions: found";
                                        .verdict == "worse" and .decided_by == .detail)),
  ($real + $misses | line("Known changes with the wrong sign"; .verdict == "better")),
  ($commits | line("Real commits: intervals that meet those of other seeds";
                   .own.low <= .reference.high and .reference.low <= .own.high)),
  ($commits | map(select(.reference.verdict | is_finding))
   | line("... with the same finding, where those have one"; .own.verdict == .reference.verdict)),
  ($bare | unlinked("Bare binaries")),
  ($files | unlinked("One file a side"))
