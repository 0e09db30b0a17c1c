# Alpha, vertex colours and normal maps show in a picture of one triangle.
. "$(dirname "$0")/../cli/expect.sh"
unset DISPLAY WAYLAND_DISPLAY

# draw NAME MATERIAL [ATTRIBUTE]. Texture 0 is one white pixel with an alpha of 0.4, and texture 1 a tilted normal.
draw() {
    cat >card.gltf <<END
{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "materials": [{$2}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1${3:+, $3}}, "material": 0}]}],
 "textures": [{"source": 0}, {"source": 1}],
 "images": [{"uri": "data:;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4//9/GgAJYgNkgbg/DgAAAABJRU5ErkJggg=="},
            {"uri": "data:;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGN41nDiPwAHrAMu921yDwAAAABJRU5ErkJggg=="}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
               {"bufferView": 1, "componentType": 5121, "normalized": true, "type": "VEC2", "count": 3},
               {"bufferView": 1, "byteOffset": 12, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 3}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24, "byteStride": 4}],
 "buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAP8AAAAA/wAA/wAA//8AAP//AAD/", "byteLength": 60}]}
END
    "$sinew" render card.gltf --show "$show" --width 48 --height 48 -o "$1.png"
}
differ() {
    if cmp -s "$1.png" "$2.png"; then
        echo "$1 looks like $2"
        exit 1
    fi
}

pale='"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}'
show=skin,ground,shadows
draw plain ''
show=ground,shadows
draw empty ''
show=skin,ground,shadows
draw opaque "$pale"
cmp opaque.png plain.png
draw kept "$pale"', "alphaMode": "MASK", "alphaCutoff": 0.3'
cmp kept.png plain.png
draw cut "$pale"', "alphaMode": "MASK"'
cmp cut.png empty.png
draw blended "$pale"', "alphaMode": "BLEND"'
differ blended plain
differ blended empty

draw painted '' '"COLOR_0": 2'
draw red '"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}'
cmp painted.png red.png
differ red plain
draw bumpy '"normalTexture": {"index": 1}'
differ bumpy plain
