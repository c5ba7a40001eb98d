// `npm run test:install`: sets Reeve up in each way that a user can, from the last commit. That
// needs the package registry, so it is done here; the sessions then run offline, in test/install/.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root, run } from './setup.js';

const place = mkdtempSync(join(tmpdir(), 'reeve-install-'));
process.on('exit', () => rmSync(place, { recursive: true, force: true }));
const clone = join(place, 'clone');

run('git', ['clone', '--quiet', root, clone], place);
run('npm', ['start', '--silent', '--', '--version'], clone);

// Never `npm install --global` of the git URL itself: npm then fills one folder from two processes at once.
for (const [prefix, source] of Object.entries({ packed: clone, git: `git+file://${root}` })) {
  const folder = join(place, `${prefix}-tarball`);
  mkdirSync(folder);
  run('npm', ['pack', '--silent', source], folder);
  const tarball = join(folder, String(readdirSync(folder)[0]));
  run('npm', ['install', '--global', '--engine-strict', '--prefix', prefix, tarball], place);
}

process.env.REEVE_INSTALLS = place;
run(process.execPath, [join(root, 'scripts', 'test.js')], root);
