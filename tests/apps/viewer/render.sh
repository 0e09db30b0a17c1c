# sinew render: each option changes the picture, and bad input leaves the old one alone.
here=$(cd "$(dirname "$0")" && pwd)
. "$(dirname "$0")/../cli/expect.sh"
unset DISPLAY WAYLAND_DISPLAY

# draw FILE ARGUMENT...
draw() {
    expect 0 end render --width 96 --height 64 -o "$@"
}

# bytes FILE OFFSET WANTED...
bytes() {
    file=$1 offset=$2
    shift 2
    got=$(od -An -tu1 -j "$offset" -N $# "$file" | xargs)
    [ "$got" = "$*" ] || { echo "$file has $got at $offset, not $*"; exit 1; }
}

differ() {
    if cmp -s "$1" "$2"; then
        echo "$1 and $2 are the same picture"
        exit 1
    fi
}

draw walk.png mannequin --clip walk
bytes walk.png 16 0 0 0 96 0 0 0 64
draw texture.png mannequin --clip walk --joints-in texture
cmp walk.png texture.png
for option in '--time 0.3' '--clip run' '--count 5' '--weights LeftLeg' '--yaw 90' '--pitch 40' '--zoom 2'; do
    # shellcheck disable=SC2086
    draw other.png mannequin --clip walk $option
    differ walk.png other.png
done

draw ground.png mannequin --clip walk --show ground
for kind in skin skeleton axes path bounds; do
    draw "$kind.png" mannequin --clip walk --show "ground,$kind"
    differ ground.png "$kind.png"
done
draw shadows.png mannequin --clip walk --show ground,skin,shadows
differ skin.png shadows.png

# A recording is drawn as it was played, or with a graph after it, as that plays it.
expect 0 end convert mannequin -o hero.glb
for clip in wave run; do
    echo '{"version": 1, "rig": "hero.glb", "clips": {"one": {"file": "hero.glb", "name": "'$clip'"}},
           "layers": [{"name": "base", "states": {"on": {"clip": "one"}}}]}' >$clip.json
done
expect 0 end run wave.json --frames 60 --hidden --record wave.rec
draw recorded.png wave.rec --time 0.5 --show skin
draw other.png wave.rec wave.json --time 0.5 --show skin
cmp recorded.png other.png
draw other.png wave.rec run.json --time 0.5 --show skin
differ recorded.png other.png
draw other.png wave.rec --show skin
differ recorded.png other.png
expect 1 'wave.rec: it runs from 0.017 to 1.000 s' render wave.rec --time 2 -o late.png

draw sheet.png mannequin --clip run --sheet 5 --columns 3
bytes sheet.png 16 0 0 1 32 0 0 0 128
draw run.gif mannequin --clip run --fps 10
bytes run.gif 0 71 73 70 56 57 97 96 0 64 0

for poses in cpu gpu; do
    draw "crowd-$poses.png" --count 9 --time 1.3 --show skin,bounds --poses $poses
    draw "hero-$poses.png" mannequin --clip wave --count 3 --sheet 2 --joints-in texture --poses $poses
done
python3 "$here/same_picture.py" crowd-cpu.png crowd-gpu.png
python3 "$here/same_picture.py" hero-cpu.png hero-gpu.png
draw crowd-later.png --count 9 --time 1.4 --show skin,bounds --poses gpu
if python3 "$here/same_picture.py" crowd-cpu.png crowd-later.png 2>/dev/null; then
    echo "the GPU's crowd does not move"
    exit 1
fi

echo '1 set speed 3' >script.txt
draw idle.png --time 1
draw scripted.png --time 1 --script script.txt
differ idle.png scripted.png

expect 0 end convert mannequin --clip walk -o walk.bvh
draw pair.png walk.bvh --onto mannequin
draw alone.png walk.bvh --onto mannequin --show skin,ground,shadows
differ pair.png alone.png

# The source is stood up as its clip is, whether its up is found or given.
expect 0 end convert walk.bvh --axes z-up -o z.bvh
draw found.png z.bvh --onto mannequin --show source
draw given.png z.bvh --onto mannequin --show source --up +z --front -y
cmp found.png given.png
draw upright.png walk.bvh --onto mannequin --show source
cmp found.png upright.png

# A far camera beside the bones, as clip-only FBX files have, does not change the framing.
bones='{"translation": [0, 1, 0], "children": [1]}, {"translation": [0, 1, 0]}'
echo '{"asset": {"version": "2.0"}, "nodes": ['"$bones"']}' >bones.gltf
echo '{"asset": {"version": "2.0"}, "nodes": ['"$bones"', {"translation": [0, 0, 400]}]}' >camera.gltf
draw bones.png bones.gltf
draw camera.png camera.gltf
cmp bones.png camera.png

# A map changes a retargeted clip, and the floor does not follow a body that has sunk.
expect 0 end convert mannequin --clip walk -o walk.bvh
echo 'joint: LeftLeg -> Head' >head.map
draw mapless.png mannequin walk.bvh --show skin
draw mapped.png mannequin walk.bvh --show skin --map head.map
differ mapless.png mapped.png
expect 1 'absent.map' render mannequin walk.bvh --map absent.map -o mapped.png
sed 's/\[0, 1, 0\], "children"/[0, -50, 0], "children"/' bones.gltf >sunk.gltf
draw sunk.png sunk.gltf --show ground
draw floorless.png sunk.gltf --show path
cmp sunk.png floorless.png

cp walk.png kept.png
expect 1 'absent.glb' render absent.glb -o walk.png
expect 1 'did you mean "walk"' render mannequin --clip wlak -o walk.png
expect 1 'did you mean "Hips"' render --weights Hisp -o walk.png
expect 1 'million pixels' render --sheet 1024 --width 8192 -o walk.png
expect 2 'did you mean "skeleton"' render --show skelton -o walk.png
expect 2 'one of storage' render --joints-in textrue -o walk.png
cmp walk.png kept.png
expect 1 'nowhere/out.png' render --width 16 --height 16 -o nowhere/out.png
expect 2 '.png or .gif' render -o out.jpg
expect 1 'cannot open a window' view

# A clip that names no rig takes that of the first, however that one spelled its path.
mkdir -p takes/art
expect 0 end convert mannequin -o takes/rig.glb
cp takes/rig.glb takes/art/other.glb
key='<keyframe duration="1"><joint name="Head" scale="1 1 1"/></keyframe>'
printf '<clip version="1">%s</clip>' "$key" >bare.xml
for rig in 'art\other.glb' 'C:\art\rig.glb' '/art/rig.glb'; do
    printf '<clip version="1" rig="%s">%s</clip>' "$rig" "$key" >takes/first.xml
    draw both.png takes/first.xml bare.xml
done

# A picture does not replace a file that was read.
expect 0 end convert mannequin -o input.glb
ln -s input.glb input.png
expect 1 'which is an input' render input.glb -o input.png
