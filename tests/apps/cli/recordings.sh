# sinew run makes recordings, replays them and compares them.
fixtures=$(cd "$(dirname "$0")/../../fixtures" && pwd)
. "$(dirname "$0")/expect.sh"

cp "$fixtures/busy-v4.snw" busy.snw
cp "$fixtures/busy-v1.recording" old.rec
printf '1 set speed 2\n20 trigger greet\n30 shot arms idle 0.1 0.2\n40 use hurried 0.2\n50 proportions tall\n' >script
printf '60 trigger act\n150 set strafing true\n' >>script

for options in '--slope 10 --dt 0.013' '--hidden' '--count 3 --stagger'; do
    # shellcheck disable=SC2086
    "$sinew" run busy.snw --script script --frames 300 --joints LeftFoot,RightHand --json $options --record a.rec >first
    "$sinew" run a.rec >again 2>warnings
    cmp first again
    [ ! -s warnings ]
done

"$sinew" run busy.snw --script script --frames 200 --record a.rec >/dev/null
expect 0 '^frames 1 to 200 are the same$' run a.rec a.rec
sed 's/^20 trigger/21 trigger/' script >late
"$sinew" run busy.snw --script late --frames 300 --record b.rec >/dev/null
expect 1 '^frame 20, instance 0: they differ in parameters.greet$' run a.rec b.rec
expect 1 '^  b.rec: 0' run a.rec b.rec
expect 0 'frames 1 to 19 are the same; the first ends at 200, and the second at 300' run a.rec b.rec --frames 19
echo '7 set sway 0.50001' | cat script - >swayed
"$sinew" run busy.snw --script swayed --record b.rec >/dev/null
expect 1 'frame 7, instance 0: they differ in parameters.sway' run a.rec b.rec

# differs_in FIELD LINE: one more line in the script is found at its own frame, whether or not a trace shows it.
differs_in() {
    echo "$2" | cat script - >longer
    "$sinew" run busy.snw --script longer --frames 200 --record b.rec >/dev/null
    expect 1 "^frame ${2%% *}, instance 0: they differ in $1\$" run a.rec b.rec
}
differs_in layers.gesture.state '10 play gesture wave'
differs_in parameters.greet '22 trigger greet'
differs_in snapshot '10 speed gesture 2'
differs_in snapshot '10 queue base strafe 0.2'
differs_in snapshot '10 seed 3'

# The graph of version 1 has no slot and no sets, but it has the wave.
cp "$fixtures/busy-v1.snw" plain.snw
expect 0 '"frame": 20,.*"gesture": \{"state": "wave"' run a.rec plain.snw
expect 0 'plain.snw: it has no parameter "drawn", so any calls' run a.rec plain.snw
"$sinew" run a.rec busy.snw >/dev/null 2>warnings
[ ! -s warnings ]

head -c "$(($(wc -c <a.rec) - 6000))" a.rec >cut.rec
expect 0 'cut.rec: it is cut short or damaged after frame 1[0-9][0-9],' run cut.rec
head -c 3000 a.rec >cut.rec
expect 1 'cut.rec: the recording is cut short or damaged before its first frame' run cut.rec

expect 0 '"frame": 150,.*"base": \{"state": "strafe"' run old.rec
expect 1 'a.rec: there is no instance 1; it has 1' run a.rec --instance 1
expect 2 'takes no --script' run a.rec --script script
expect 2 'only a recording' run busy.snw a.rec
expect 1 'which is an input' run busy.snw --record busy.snw
expect 1 'a.rec: it is a recording' info a.rec
