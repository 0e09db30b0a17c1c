// What three.js makes of a glTF file's meshes. Images are not decoded.
import {readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import draco3d from 'draco3d';
import * as THREE from 'three';
import {MeshoptDecoder} from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import {GLTFLoader} from 'three/examples/jsm/loaders/GLTFLoader.js';

const draco = await draco3d.createDecoderModule({});

// three.js's own loader of Draco needs a browser's workers.
function decodeDraco(buffer, done, attributeIds) {
  const decoder = new draco.Decoder();
  const mesh = new draco.Mesh();
  decoder.DecodeArrayToMesh(new Int8Array(buffer), buffer.byteLength, mesh);
  const geometry = new THREE.BufferGeometry();
  for (const [name, id] of Object.entries(attributeIds)) {
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    const values = new draco.DracoFloat32Array();
    decoder.GetAttributeFloatForAllPoints(mesh, attribute, values);
    const floats = Float32Array.from({length: values.size()}, (_, i) => values.GetValue(i));
    geometry.setAttribute(name, new THREE.BufferAttribute(floats, attribute.num_components()));
  }
  const face = new draco.DracoInt32Array();
  geometry.setIndex(Array.from({length: 3 * mesh.num_faces()}, (_, i) => {
    decoder.GetFaceFromMesh(mesh, Math.floor(i / 3), face);
    return face.GetValue(i % 3);
  }));
  done(geometry);
}

// A plugin that reads buffers from files, and has each texture stand for the size of its image.
function withoutBrowser(parser, folder) {
  const bytesOf = (uri) => uri.startsWith('data:') ? Buffer.from(uri.split(',')[1], 'base64') :
                                                     readFileSync(join(folder, decodeURIComponent(uri)));
  const loadEmbedded = parser.loadBuffer.bind(parser);
  parser.loadBuffer = async (index) => {
    const {uri} = parser.json.buffers[index];
    return uri ? new Uint8Array(bytesOf(uri)).buffer : loadEmbedded(index);
  };
  parser.loadImageSource = async (index) => {
    const {uri, bufferView, extras} = parser.json.images[index];
    if (extras?.missing_uri)
      throw new Error('it only stands in for a missing image');
    return new THREE.Texture({bytes: uri ? bytesOf(uri).length : parser.json.bufferViews[bufferView].byteLength});
  };
  return {name: 'without_browser'};
}

const rounded = (value) => Math.round(value * 1e4) / 1e4;

function describeMaterial(material) {
  const seen = {};
  for (const [key, value] of Object.entries(material)) {
    if (value?.isTexture)
      seen[key] = [value.image.bytes, value.channel, value.wrapS, value.wrapT, value.magFilter, value.minFilter,
                   ...[...value.offset, ...value.repeat, value.rotation].map(rounded)];
    else if (value?.isColor)
      seen[key] = value.toArray().map(rounded);
  }
  for (const key of ['name', 'type', 'side', 'transparent', 'vertexColors'])
    seen[key] = material[key];
  for (const key of ['alphaTest', 'opacity', 'metalness', 'roughness'])
    seen[key] = rounded(material[key] ?? 0);
  return seen;
}

// The sum of its triangles' front faces, each times its place: a mesh that turns inside out gets the opposite.
function measureVolume(mesh) {
  const {index, attributes} = mesh.geometry;
  const places = Array.from({length: attributes.position.count},
                            (_, i) => mesh.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld));
  const away = new THREE.Vector3(1, 2, 3); // so that a flat mesh through the origin counts too
  let volume = 0;
  for (let i = 0; i + 2 < (index ?? attributes.position).count; i += 3) {
    const [a, b, c] = [i, i + 1, i + 2].map((corner) => places[index ? index.getX(corner) : corner].clone().add(away));
    volume += a.dot(b.cross(c)) / 6;
  }
  return mesh.matrixWorld.determinant() < 0 ? -volume : volume;
}

export async function asThreeSees(path) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader({preload() {}, decodeDracoFile: decodeDraco});
  loader.register((parser) => withoutBrowser(parser, dirname(path)));
  const {scene, parser} = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  scene.updateMatrixWorld(true);
  const materials = new Set();
  const morphs = new Set();
  let volume = 0;
  scene.traverse((mesh) => {
    if (!mesh.isMesh)
      return;
    if (parser.associations.has(mesh.material) && mesh.material.name)
      materials.add(JSON.stringify(describeMaterial(mesh.material)));
    Object.keys(mesh.morphTargetDictionary ?? {}).forEach((name) => morphs.add(name));
    volume += measureVolume(mesh);
  });
  return {materials: [...materials].sort(), morphs: [...morphs].sort(), volume};
}
