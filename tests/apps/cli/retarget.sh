# Retargets the mannequin's walk to a stick figure with other names, legs and units.
. "$(dirname "$0")/expect.sh"

node() { printf '{"name": "%s", "translation": [%s]%s}' "$1" "$2" "${3:+, \"children\": [$3]}"; }
side() {
    echo "$(node "upperarm_$1" "${2}2, 1, 0" $(($3 + 1))), $(node "lowerarm_$1" "${2}2, -2, 0" $(($3 + 2))),
          $(node "hand_$1" "${2}2, -2, 0"), $(node "thigh_$1" "${2}1, -1, 0" $(($3 + 4))),
          $(node "calf_$1" "0, -6, 0.1" $(($3 + 5))), $(node "foot_$1" "0, -4, -0.1" $(($3 + 6))),
          $(node "ball_$1" "0, -0.8, 1.5")"
}
echo "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [$(node pelvis "0, 12, 0" "1, 6, 13"),
      $(node spine "0, 4, 0" "2, 3, 10"), $(node head "0, 2, 0"), $(side l "" 3), $(side r - 10)]}" >stick.gltf
echo "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [$(node box "0, 1, 0")]}" >box.gltf

expect 0 'limbs: within 0\.' retarget mannequin --clip walk --onto stick.gltf -o out.glb
expect 0 'at most 0\...% of a leg more' retarget mannequin --clip walk --onto stick.gltf --mirror
expect 0 '"penetration_percent": ?0' retarget mannequin --clip walk --onto stick.gltf --json
expect 0 'calf_l' pose out.glb --clip walk --time 0.2
expect 0 'calf_l' pose mannequin --clip walk --onto stick.gltf
expect 0 '^out.glb +mannequin ' retarget out.glb --onto mannequin --onto stick.gltf

"$sinew" retarget mannequin --onto stick.gltf --print-map | sed 's/-> head$/->/' >edited.map
expect 0 '^unmatched:.*[Hh]ead' retarget mannequin --onto stick.gltf --map edited.map
echo 'left_hand: nothing -> hand_l' >bad.map
expect 1 'map line 1: the source has no joint "nothing"' retarget mannequin --onto stick.gltf --map bad.map
expect 1 'left_upper_leg.*Supply a map' retarget mannequin --onto box.gltf
expect 2 'needs --onto' retarget mannequin

cp out.glb stroll.glb
"$sinew" convert mannequin stroll.glb -o both.glb
expect 0 'stroll' info both.glb
expect 0 '^warning: both.glb: [0-9]+ of the clip.s [0-9]+ joints have no match' convert stick.gltf both.glb -o stick.glb
