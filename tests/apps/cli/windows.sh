# Paths as Windows has them. The first argument runs sinew.exe under Wine, where the drive Z: is this system's root.
. "$(dirname "$0")/expect.sh"
here="Z:$(pwd -P | tr / '\\')"

# Names that no one code page holds, in arguments, in a graph and in messages.
mkdir -p 'héros/動き' outside
expect 0 '' convert mannequin -o 'héros\герой.glb'
expect 0 '' convert mannequin --clip walk -o 'héros\動き\歩く.bvh'
[ -s 'héros/герой.glb' ]
[ -s 'héros/動き/歩く.bvh' ]
graph() {
    printf '{"rig": "%s", "clips": {"walk": {"file": "動き\\\\歩く.bvh"}}, "layers": [{"name": "base", "states": {"walk": {"clip": "walk"}}}]}' "$1"
}
graph герой.glb >héros/hero.json
expect 1 'нет\.glb: cannot open it: No such file' info нет.glb

# Each way to spell a path gives the same pack.
expect 0 '' cook héros/hero.json -o slash.snw
for path in 'héros\hero.json' "$here\\héros\\hero.json" 'Z:héros\.\動き\..\hero.json' "\\\\?\\$here\\héros\\hero.json"; do
    expect 0 '' cook "$path" -o again.snw
    cmp slash.snw again.snw
done
(cd héros && "$sinew" check Z:hero.json)

# A path may be longer than Windows's old limit of 260 characters.
long=$(printf '%0100d/%0100d/%0100d' 1 2 3)
mkdir -p "$long"
expect 0 '' cook héros/hero.json -o "$long/hero.snw"
expect 0 '1 updated' run "$long/hero.snw" --frames 1

# A root folder confines, whichever slashes and drives name it.
expect 0 '' check --root "$here\\héros\\" 'héros\hero.json'
expect 0 '' check --root 'Z:\' héros/hero.json
cp 'héros/герой.glb' outside/rig.glb
graph '..\\outside\\rig.glb' >héros/escape.json
expect 0 '' check héros/escape.json
expect 1 'no such file inside the root folder' check --root héros héros/escape.json
mkdir héros2
cp outside/rig.glb héros2
expect 1 'no such file inside the root folder' info --root héros 'héros2\rig.glb'

# A file in the current folder cannot lead to a drive, as no other file can.
cp -R héros/動き .
cp outside/rig.glb outside.glb
for rig in Z:outside.glb "./Z:$(pwd -P)/outside.glb"; do
    graph "$rig" >drive.json
    expect 1 'outside\.glb: cannot open it' check drive.json
done

# A device has its name in every folder.
graph NUL >héros/device.json
expect 1 'NUL: is not a regular file' check héros/device.json
expect 1 'a folder, not a file' info outside

# A file is replaced whole, and never if it is an input or read-only.
echo old >again.snw
expect 0 '' cook héros/hero.json -o again.snw
cmp slash.snw again.snw
expect 1 'which is an input' cook héros/hero.json -o "$here\\HÉROS\\Hero.JSON"
echo old >locked.snw
chmod a-w locked.snw
expect 1 'read-only' cook héros/hero.json -o locked.snw
[ "$(cat locked.snw)" = old ]
[ -z "$(find . -name '*.tmp')" ]

# One file names another by a relative path, which no other drive has.
expect 0 '' cook 'héros\герой.glb' -o 'héros\shared.snw'
expect 0 '' cook héros/hero.json --shared "$here\\héros\\shared.snw" -o 'outside\lent.snw'
grep -q '\.\./héros/shared\.snw' outside/lent.snw
expect 0 '1 updated' run 'outside\lent.snw' --frames 1
expect 1 'another drive' cook héros/hero.json --shared 'héros\shared.snw' -o 'C:\lent.snw'

# A depfile leaves a drive's colon as it is.
expect 0 '' cook "$here\\héros\\hero.json" -o "$here\\again.snw" --depfile again.d
grep -qF "$here\\again.snw: " again.d
grep -qF "  $here\\héros\\hero.json" again.d

# Output has plain line feeds, and a script may be piped in.
echo '1 play base walk 0' | "$sinew" run slash.snw --script - --frames 2 --json >frames
[ "$(wc -l <frames)" = 2 ]
[ "$(grep -c "$(printf '\r')" frames)" = 0 ]
