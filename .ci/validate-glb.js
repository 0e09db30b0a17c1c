// Runs the Khronos validator on each file given, and fails if any has an error.
const fs = require('fs');
const validator = require('gltf-validator');

(async () => {
  for (const file of process.argv.slice(2)) {
    const {issues} = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    const error = issues.messages.find((message) => message.severity === 0);
    if (error) {
      console.error(`${file}: ${error.pointer}: ${error.message}`);
      process.exitCode = 1;
    }
  }
})();
