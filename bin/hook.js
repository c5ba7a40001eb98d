// What `reeve hooks install` has an agent run. Whatever goes wrong, it must neither say anything nor fail.
process.on('uncaughtException', () => process.exit(0));
require(require('node:path').join(__dirname, '..', 'dist', 'main-hook.cjs'));
