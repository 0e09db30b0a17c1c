# The version 1 script keeps its meaning.
fixtures=$(cd "$(dirname "$0")/../../fixtures" && pwd)
. "$(dirname "$0")/expect.sh"

# after FRAME PATTERN
after() {
    expect 0 "\"frame\": $1,.*$2" run "$fixtures/hero-v1.json" --script "$fixtures/hero-v1.script" \
        --dt 0.125 --frames 9 --joints LeftHand --json
}

wave='"gesture": \{"state": "wave", "weights": \{"wave": 1\}, "phase":'
quarter='(25|2499|2500)[0-9]*'
after 1 "0\.$quarter, 1\.$quarter, 0\.$quarter\]\}\}"
after 2 "$wave 0\.125, \"cause\": \"play\""
after 3 "$wave 0\.625,"
after 4 "$wave 0\.5,"
after 5 "$wave 0\.125, \"cause\": \"restart\""
after 7 "$wave 0\.5,"
after 8 '"base": \{"state": "hop", [^}]*\}, "phase": 0\.25, "cause": "transition"'
after 9 '"gesture": \{"state": "none", [^}]*\}, "phase": 1, "cause": "queue"'

# A pack that leaves all its assets to busy-v1.snw still finds them there, so their digests have not changed.
"$sinew" run "$fixtures/busy-v1.snw" --frames 20 --joints Head --json >whole
"$sinew" run "$fixtures/busy-lent-v2.snw" --frames 20 --joints Head --json | cmp - whole
