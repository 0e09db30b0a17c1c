# A game's command line and scripts. The second argument is a model that is not a humanoid, and the third is sinew.
. "$(dirname "$0")/../apps/cli/expect.sh"
expect 2 'not both' --random 1 --replay script
expect 2 'need --replay or --random' --seconds 1
expect 2 'from one frame to an hour' --random 1 --seconds 0
expect 2 'needs --sheet' --random 1 --from 1
expect 2 'must end in .png' --random 1 --sheet sheet.gif
expect 2 'a whole number of ticks' --random 1 --rollback 61
expect 0 '^0 slain' --random 1 --seconds 1 --rollback 7
expect 1 'hand.glb: the rigs cannot be matched' --random 1 --character "$2"
expect 1 'nowhere/a.rec: cannot write the recording' --random 1 --seconds 1 --record nowhere/a.rec
expect 0 '^0 slain' --random 1 --seconds 5 --record a.rec
"$3" run a.rec >trace 2>warnings
[ "$(wc -l <trace)" -eq 300 ]
[ ! -s warnings ]

# replays STATUS PATTERN SCRIPT
replays() {
    printf '%b' "$3" >script
    expect "$1" "$2" --replay script
}

replays 0 '^0 slain' '0 forward 1\r\n0.1 end\r\n\r\n# done\r\n'
replays 1 'script:2: "2 jump 1": it comes after the end' '1 end\n2 jump 1\n'
replays 1 'script:1: "0 end": it ends before its first frame' '0 end\n'
replays 1 'script:1: "1 jmup 1": no such control' '1 jmup 1\n2 end\n'
replays 1 'script:2: "1 end": its time is before' '2 jump 1\n1 end\n'
replays 1 'it needs a last line' '1 jump 1\n'
