// usage: node check.mjs SINEW FOLDER FILE...
//
// Converts each file into the folder twice: directly, which keeps a glTF file as it is, and through a pack, which has it
// written afresh. Both must be valid, convert to the same bytes again, and look to three.js as the source does.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {mkdirSync, readFileSync, statSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import validator from 'gltf-validator';
import {asThreeSees} from './as_three_sees.mjs';

const [sinew, folder, ...sources] = process.argv.slice(2);
const run = (...words) => execFileSync(sinew, [...words, '--keep-hidden'], {stdio: 'pipe', maxBuffer: Infinity});

async function findErrors(path) {
  const {issues} = await validator.validateBytes(new Uint8Array(readFileSync(path)), {maxIssues: 0});
  return [...new Set(issues.messages.filter((message) => message.severity === 0).map((message) => message.code))];
}

// With the files that it names.
function wholeSize(path) {
  const json = path.endsWith('.gltf') ? JSON.parse(readFileSync(path)) : {};
  const uris = [...json.buffers ?? [], ...json.images ?? []].map(({uri}) => uri).filter((uri) => uri && !uri.startsWith('data:'));
  const sizes = uris.map((uri) => statSync(join(dirname(path), decodeURIComponent(uri)), {throwIfNoEntry: false})?.size ?? 0);
  return sizes.reduce((sum, size) => sum + size, statSync(path).size);
}

function expectAlike(got, want) {
  assert.deepEqual(got.materials, want.materials);
  const lacksNames = want.morphs.includes('0'); // three.js does not look for them on a primitive
  assert.deepEqual(lacksNames ? got.morphs.length : got.morphs, lacksNames ? want.morphs.length : want.morphs);
  assert(Math.abs(got.volume - want.volume) <= 0.01 * Math.abs(want.volume) + 1e-6,
         `its triangles enclose ${got.volume}, and not ${want.volume}`);
}

async function check(source) {
  const isGltf = /\.(gltf|glb|vrm)$/.test(source);
  const [direct, afresh, again, pack] = ['.glb', '.afresh.glb', '.again.glb', '.snw'].map((ending) => join(folder, basename(source) + ending));
  run('convert', source, '-o', direct);
  run('cook', source, '-o', pack);
  run('convert', pack, '-o', afresh);
  for (const written of [direct, afresh]) {
    run('convert', written, '-o', again);
    assert(readFileSync(again).equals(readFileSync(written)), `converting ${written} again changes it`);
  }
  assert.deepEqual(await findErrors(direct), []);
  assert.deepEqual(await findErrors(afresh), []);
  if (isGltf)
    assert(statSync(direct).size <= 1.2 * wholeSize(source), 'it grows by more than a fifth');
  const want = await asThreeSees(isGltf ? source : direct);
  expectAlike(await asThreeSees(direct), want);
  expectAlike(await asThreeSees(afresh), want);
}

mkdirSync(folder, {recursive: true});
let failed = 0;
for (const source of sources) {
  await check(source).catch((error) => {
    console.error(`FAIL ${source}: ${error.message}`);
    failed++;
  });
}
console.log(`${sources.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || sources.length === 0 ? 1 : 0;
