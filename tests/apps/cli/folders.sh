# sinew convert on folders and lists.
fixtures=$(cd "$(dirname "$0")/../../fixtures" && pwd)
. "$(dirname "$0")/expect.sh"

# has_clips FILE NAME...
has_clips() {
    file=$1
    shift
    got=$("$sinew" info "$file" --json | sed 's/.*"clips": \[//' | grep -o '"name": "[^"]*"' | cut -d'"' -f4 | paste -sd,)
    [ "$got" = "$*" ] || { echo "$file has the clips $got, not $*"; exit 1; }
}

# hips FILE CLIP TIME PATTERN
hips() {
    expect 0 "$4 +Hips\$" pose "$1" --clip "$2" --time "$3"
}

mkdir -p downloads/more downloads/__MACOSX clips
expect 0 end convert mannequin --clip idle -o downloads/hero.glb
expect 0 end convert mannequin --clip walk -o downloads/walk.bvh
expect 0 end convert mannequin --clip run -o downloads/more/walk.bvh
expect 0 end convert mannequin --clip wave -o downloads/Wave.BVH
head -c 900 downloads/walk.bvh >downloads/cut.bvh
echo notes | tee downloads/readme.txt downloads/._walk.bvh >downloads/__MACOSX/walk.bvh

# A bad file fails the command, and costs only its own clip. The result does not depend on the threads.
expect 1 '^FAILED +downloads/cut.bvh' convert downloads -o one.glb --threads 1
grep -q 'the character is downloads/hero.glb' output
grep -q '^clips 4, files 5, failed 1' output
has_clips one.glb Wave,hero,walk,walk_2
expect 1 'cut.bvh:[0-9]+: ' convert downloads/ -o three.glb --threads 3
cmp one.glb three.glb
expect 1 'cut.bvh' convert downloads/hero.glb downloads/cut.bvh -o none.glb
[ ! -e none.glb ]
expect 1 'no file in it has a skinned mesh' convert downloads/more -o none.glb
expect 1 'has no glTF, FBX' convert mannequin clips -o none.glb

# Neither the rig nor the output is taken for clips, so a second run gives the same.
rm downloads/cut.bvh
for _ in 1 2; do
    expect 0 '^clips 3, files 3, failed 0' convert downloads/hero.glb downloads -o downloads/all.glb
done
has_clips downloads/all.glb idle,Wave,walk,walk_2

# The version 1 list, as Windows would save it.
cp downloads/walk.bvh "$fixtures/stiff-v1.map" .
expect 0 end convert mannequin -o clips/both.glb
sed 's/$/\r/' "$fixtures/clips-v1.list" | iconv -f UTF-8 -t UTF-16 >clips.list
expect 0 '^(ok|warned) +0.60 +stroll' convert downloads/hero.glb --list clips.list -o listed.glb
grep -qE '0.50 +other foot' output
has_clips listed.glb 'idle,stroll,other foot,run'
"$sinew" pose listed.glb --clip stroll --time 0 | grep 'Hips$' | cut -c1-10,25-34 >first
"$sinew" pose listed.glb --clip stroll --time 1 | grep 'Hips$' | cut -c1-10,25-34 | cmp - first

# Each bad line is named, before any work is done.
printf 'walk.bvh --mirorr\nwalk.bvh --trim 2:1\n\n"walk.bvh\nwalk.bvh --root /\n' >bad.list
expect 1 'bad.list:1: no option "--mirorr"; did you mean "--mirror"' convert mannequin --list bad.list -o none.glb
grep -q 'bad.list:2: --trim takes' output
grep -q 'bad.list:4: a quote is not closed' output
grep -q 'bad.list:5: no option "--root"' output
echo 'clips/both.glb --clip rnu' >bad.list
expect 1 'did you mean "run"' convert mannequin --list bad.list -o none.glb
expect 2 'for one clip' convert mannequin walk.bvh downloads/Wave.BVH --name a -o none.glb
expect 2 'there are none' convert mannequin --map stiff-v1.map -o none.glb
[ ! -e none.glb ]

# Options fall on the capture, and not on the rig's own clip or on a take that only holds the rest pose.
expect 0 end convert downloads/hero.glb walk.bvh --trim 0:0.5 --name half -o half.glb
has_clips half.glb idle,half
echo '<clip version="1" rig="downloads/hero.glb"><keyframe duration="1"><joint name="Head" scale="1 1 1"/></keyframe></clip>' >take.xml
expect 0 end convert take.xml --name 'Take 001' -o take.glb
expect 0 end convert take.glb walk.bvh -o capture.glb
has_clips capture.glb 'Take 001,walk'
expect 0 end convert capture.glb --trim 0:0.5 -o trimmed.glb
has_clips trimmed.glb walk
expect 0 end convert downloads/hero.glb capture.glb -o added.glb
has_clips added.glb idle,capture

# --clip-scale leaves the rig alone, and --scale alone is for both.
expect 0 end convert walk.bvh --scale 100 -o large.bvh
expect 0 end convert downloads/hero.glb large.bvh --clip-scale 0.01 -o scaled.glb
hips scaled.glb large 0 ' 0\.9[0-9]* +-?0\.0[0-9]*'
expect 0 end convert downloads/hero.glb walk.bvh --scale 100 -o scaled.glb
hips scaled.glb walk 0 ' 9[0-9]\.[0-9]* +-?0\.0[0-9]*'
