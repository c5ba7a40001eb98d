// `npm run picture`: takes the README's picture from the running demo.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toSvg } from '../test/rig/picture.ts';
import { PATH_WITH_AGENTS } from '../test/rig/pinned-agents.ts';
import { REEVE, ROOT } from '../test/rig/places.ts';
import { openPty } from '../test/rig/pty.ts';

const demo = openPty(process.execPath, [REEVE, 'demo'], {
  env: { PATH: PATH_WITH_AGENTS },
  columns: 112,
  rows: 30,
});
try {
  await demo.waitFor('3 need you');
  await demo.waitFor('goal verified');
  await demo.waitFor('○ broken-link');
  await demo.waitFor('? dark-mode');
  // Which session asks first is a race between the agents.
  demo.write('/fix-login\r');
  await demo.waitFor('/fix-login  1 of');
  demo.write('\x1b[27u');
  await demo.waitFor('Sessions');
  await demo.waitFor('The test passes. I will commit the fix.');
  writeFileSync(join(ROOT, 'docs', 'dashboard.svg'), toSvg(demo.emulator));
} finally {
  demo.write('\x03');
  await demo.exited;
}
