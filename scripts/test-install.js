// `npm run test:install`: sets Reeve up in each way that a user can, from the last commit. That
// needs the package registry, so it is done here; the sessions then run offline, in test/install/.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root, run } from './setup.js';

const place = mkdtempSync(join(tmpdir(), 'reeve-install-'));
process.on('exit', () => rmSync(place, { recursive: true, force: true }));
const clone = join(place, 'clone');

run('git', ['clone', '--quiet', root, clone], place);
run('npm', ['start', '--silent', '--', '--version'], clone);

run('npm', ['pack', '--silent', '--pack-destination', place], clone);
const tarball = readdirSync(place).find((name) => name.endsWith('.tgz'));
run('npm', ['install', '--global', '--engine-strict', '--prefix', 'packed', `./${tarball}`], place);
run('npm', ['install', '--global', '--install-links', '--prefix', 'git', `git+file://${root}`], place);

process.env.REEVE_INSTALLS = place;
run(process.execPath, [join(root, 'scripts', 'test.js')], root);
