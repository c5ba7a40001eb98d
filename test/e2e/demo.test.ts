import { readdirSync, readFileSync } from 'node:fs';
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
  const env = { PATH, HOME: home, TMPDIR: home, OPENAI_API_KEY: 'made-up-login' };
  return { home, demo: openReeve(['demo'], { env, columns: 160, rows: 48 }) };
}

test('the demo stops for a command, a question and an edit, verifies a goal, lands, takes every control, and leaves nothing', async () => {
  const { home, demo } = openDemo();
  await demo.waitFor('the model is scripted');
  await demo.waitFor('3 need you');
  await demo.waitFor(/▾ shop.*▾ website.*\? dark-mode.*○ broken-link/s);
  expect(demo.screen().match(/(?<= )(codex|claude|opencode)(?= +\S* +\S+ │)/g)).toEqual(
    expect.arrayContaining(['codex', 'claude', 'opencode']),
  );
  const root = join(home, readdirSync(home)[0]);
  const read = (file) => readFileSync(join(root, 'shop', file), 'utf8');
  expect(processesWith('OPENAI_API_KEY=made-up-login')).toMatchObject([{ pid: demo.pid }]);

  for (const [name, key] of [
    ['fix-login', 'y'],
    ['api-docs', '1'],
    ['round-prices', 'y'],
  ]) {
    await demo.select(name);
    demo.write(KEYS.tab);
    await demo.pressAlone(key);
    await demo.waitFor(new RegExp(`○ ${name}`));
    demo.write(KEYS.escape);
  }
  expect(read('.git/logs/HEAD')).toContain('Allow for clock skew');

  await demo.select('free-shipping');
  await demo.waitFor('Goal verified: Orders of 50 or more ship for free');
  await demo.waitFor('turn 2 of 5 · 1 of 1 pass');

  expect(read('src/price.js')).not.toContain('Math.round');
  for (const name of ['free-shipping', 'api-docs', 'round-prices']) {
    await demo.select(name);
    await demo.pressUntil('M', () => demo.screen().includes(`Land ${name} on main?`));
    await demo.waitFor('node test/loads.js  config');
    await demo.pressUntil('y', () => !demo.screen().includes(`Land ${name} on main?`));
    await demo.waitFor(/Archived in shop.*landed \w{7} on main/s);
  }
  expect(read('docs/api.md')).toContain('# API');
  expect(read('src/price.js')).toContain('Math.round');
  expect(read('src/shipping.js')).toContain('total >= 50');

  await demo.select('flaky-ci');
  demo.write(`scheck the locale${KEYS.enter}${KEYS.escape}`);
  await demo.waitFor('Noted: “check the locale”');
  demo.write(`fsum up${KEYS.enter}${KEYS.escape}`);
  await demo.pressAlone('x');
  await demo.waitFor(/sum up +follow-up · held/);
  await demo.pressAlone('c');
  await demo.waitFor('y confirms');
  await demo.pressAlone('y');
  await demo.waitFor('Compacted from');

  await demo.pressAlone('q');
  expect(await demo.exited).toBe(0);
  expect([readdirSync(home), processesWith(`HOME=${root}`)]).toEqual([[], []]);
});

test('a hang-up leaves nothing behind either', async () => {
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
