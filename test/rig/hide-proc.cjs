// Preloaded into `reeve`, which then finds no /proc, as on macOS. What it starts, such as `ps`, still does.
const fs = require('node:fs');

function hideFrom(api) {
  for (const [name, original] of Object.entries(api)) {
    if (!/^(access|exists|l?stat|open|opendir|readdir|readFile|readlink)(Sync)?$/.test(name)) continue;
    const hiding = (path, ...rest) =>
      original(typeof path === 'string' ? path.replace(/^\/proc(?=\/|$)/, '/no-proc') : path, ...rest);
    api[name] = hiding;
  }
}

if (process.argv[1]?.endsWith('reeve.js')) {
  hideFrom(fs);
  hideFrom(fs.promises);
}
