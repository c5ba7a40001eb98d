import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { openReeve } from '../rig/dashboard.ts';
import { PATH_WITH_AGENTS } from '../rig/pinned-agents.ts';
import { processesWith } from '../rig/world.ts';
import { readSections } from './page.ts';
import { follow } from './steps.ts';

test('the demo shows what the walk-through says at each key, does it for real, and leaves nothing', async () => {
  const [opening, ...sections] = readSections('walk-through.md');
  const [program, ...args] = opening.blocks[0].text.replace(/ *#.*/, '').split(' ');
  expect(program).toBe('reeve');
  // Home and temporary folder are one, so that anything the demo leaves shows there.
  const home = temporaryDirectory();
  const env = { PATH: PATH_WITH_AGENTS, HOME: home, TMPDIR: home, OPENAI_API_KEY: 'made-up-login' };
  const demo = openReeve(args, { env, columns: 120, rows: 44 });

  async function read(heading: string) {
    const section = sections.shift();
    expect(section.heading).toContain(heading);
    for (const step of section.steps) await follow(demo, step);
  }

  await demo.waitFor('the model is scripted');
  await read('Look around');
  expect(demo.screen()).toMatch(/▾ shop.*▾ website/s);
  for (const agent of ['codex', 'claude', 'opencode']) await demo.waitFor(new RegExp(` ${agent} [^│\n]*│`));
  expect(processesWith('OPENAI_API_KEY=made-up-login')).toMatchObject([{ pid: demo.pid }]);
  const root = join(home, readdirSync(home)[0]);
  const onMain = (file: string) => readFileSync(join(root, 'shop', file), 'utf8');

  await read('Steer an agent');
  await read('Answer three requests');
  expect(onMain('.git/logs/HEAD')).toContain('Allow for clock skew');

  await read('Take back a turn');
  expect(onMain('src/price.js')).not.toContain('Math.round');
  await read('Land the work');
  expect(onMain('src/price.js')).toContain('Math.round');

  await read('See what went on');
  // A reader may well land the other two, which the page leaves to them.
  await follow(demo, { action: 'Esc', sight: '`Goal verified`' });
  for (const name of ['free-shipping', 'api-docs']) {
    await follow(demo, { action: `Find \`${name}\``, sight: '`○ Idle`' });
    await follow(demo, { action: '`M`', sight: `\`Land ${name} on main?\`, \`node test/loads.js config\`` });
    await follow(demo, { action: '`y`', sight: '`Archived in shop`, `landed … on main`' });
  }
  expect(onMain('src/shipping.js')).toContain('total >= 50');
  expect(onMain('docs/api.md')).toContain('# API');

  await read('Start a session');
  await read('Leave');
  expect(await demo.exited).toBe(0);
  expect([readdirSync(home), processesWith(`HOME=${root}`)]).toEqual([[], []]);
  expect(sections.flatMap(({ steps }) => steps)).toEqual([]);
}, 480_000);
