/** The demo's whole story is in test/docs/walk-through.test.ts. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { KEYS, openReeve } from '../rig/dashboard.ts';
import { PATH_WITH_AGENTS } from '../rig/pinned-agents.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { processesWith } from '../rig/world.ts';

/** Home and temporary folder are one, so that anything the demo leaves shows there. */
function openDemo(PATH = PATH_WITH_AGENTS) {
  const home = temporaryDirectory();
  const env = { PATH, HOME: home, TMPDIR: home };
  return { home, demo: openReeve(['demo'], { env, columns: 160, rows: 48 }) };
}

test('a hang-up leaves nothing behind', async () => {
  const { home, demo } = openDemo();
  await demo.waitFor('need');
  const root = join(home, readdirSync(home)[0]);
  demo.hangUp();
  await demo.exited;
  expect([readdirSync(home), processesWith(`HOME=${root}`)]).toEqual([[], []]);
});

test('with no agent on the PATH, it runs on the Claude Code that comes with its SDK', async () => {
  const { demo } = openDemo(SYSTEM_PATH);
  await demo.waitFor(/api-docs +claude/);
  await demo.waitFor('Which format should the docs have?');
  demo.write(KEYS.ctrlC);
  expect(await demo.exited).toBe(0);
});
