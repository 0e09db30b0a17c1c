# Proportions in a graph's JSON, in its pack and in a script.
. "$(dirname "$0")/expect.sh"

expect 0 end convert mannequin -o hero.glb

# graph JOINTS
graph() {
    echo '{"rig": "hero.glb", "proportions": {"tall": '"$1"'}, "layers": [{"name": "base", "states": {"rest": {}}}]}' >hero.json
}

# The shin is 0.42 long, and the hips rest at 0.98.
graph '{"LeftLeg": {"length": 2}, "RightLeg": {"length": 2, "width": 1.5}, "Head": {"size": 2}}'
printf '2 proportions tall\n3 proportions default\n' >script.txt
echo '{"extends": "hero.json", "proportions": {"tall": {"Head": {"size": 3}}}}' >variant.json
expect 0 '' cook hero.json -o hero.snw
for file in hero.json hero.snw variant.json; do
    expect 0 '"frame": 2.*"Hips": \[[^]]*, ?1\.(4|39999)[0-9]*, ?0\]' run $file --script script.txt --frames 3 --joints Hips --json
    expect 0 '"frame": 3.*"Hips": \[[^]]*, ?0\.98[0-9]*, ?0\]' run $file --script script.txt --frames 3 --joints Hips --json
done
expect 0 '"frame": 2.*"Head": \[3,' run variant.json --script script.txt --frames 2 --joints Head --json
expect 0 '^proportions: tall$' info hero.snw

echo '1 proportions tal' >script.txt
expect 1 'script.txt:1: no proportions "tal"; did you mean "tall"' run hero.json --script script.txt

# refuses JOINTS MESSAGE
refuses() {
    graph "$1"
    expect 1 "hero.json: proportions.tall$2" run hero.json
}

refuses '{"LeftLeg": {"length": 0}}' '.LeftLeg.length: it is 0, but must be from 0.01 to 100'
refuses '{"LeftLeg": {"width": -1}}' '.LeftLeg: its width is -1, but must be from 0.01 to 100'
refuses '{"LeftLeg": {"lenght": 2}}' '.LeftLeg.*did you mean "length"'
refuses '{"LeftLeg": 2}' '.LeftLeg: expected an object'
refuses '{"LeftLge": {}}' '.LeftLge: the rig has no joint "LeftLge"; did you mean "LeftLeg"'
refuses '{"Hips": {"size": 0.05}, "Head": {"size": 0.1}}' ': the sizes of "Head" and the joints above it multiply to 0.005'
