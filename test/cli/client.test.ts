import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

const ROOT = join(import.meta.dirname, '..', '..');

async function createProject(scenes = {}) {
  const world = await createWorld(scenes);
  mkdirSync(join(world.project, 'node_modules'));
  symlinkSync(ROOT, join(world.project, 'node_modules', 'reeve'));
  return { world, inProject: execa({ cwd: world.project, env: world.env, extendEnv: false, reject: false }) };
}

test("the docs' example starts a session, decides its requests and prints its answer", async () => {
  const { world, inProject } = await createProject({
    Go: [
      [{ run: 'npm test', because: 'why' }],
      [{ run: 'touch forbidden', because: 'why' }],
      [{ say: 'All done.' }],
    ],
  });
  writeFileSync(join(world.project, 'package.json'), '{"scripts": {"test": "touch tested"}}');
  copyFileSync(join(ROOT, 'docs', 'examples', 'ask.mjs'), join(world.project, 'ask.mjs'));
  expect(await inProject`${process.execPath} ask.mjs Go`).toMatchObject({ exitCode: 0, stdout: 'All done.' });
  expect([world.file('tested'), world.file('forbidden')]).toEqual(['', null]);
});

test('a TypeScript program gets its types', async () => {
  const { world, inProject } = await createProject();
  writeFileSync(
    join(world.project, 'use.mts'),
    "import { connect } from 'reeve';\n(await connect()).start({ access: 'all' });\n",
  );
  const { stdout } =
    await inProject`${join(ROOT, 'node_modules', '.bin', 'tsc')} --noEmit --strict --module nodenext --target es2023 use.mts`;
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^use.mts\(2,.*"all"/)]);
});

const UNATTENDED = `
import { writeFileSync } from 'node:fs';
import { connect } from 'reeve';
const reeve = await connect();
const seen = {};
const codex = { agent: 'codex', sandbox: false };
async function until(stream, fits) {
  for await (const event of stream) if (fits(event)) return event;
}

const { state, session } = await reeve.run({ ...codex, id: 'count', text: 'Count', worktree: true });
seen.run = [state, (await reeve.receipt('count')).answer];
seen.item = (await until(reeve.events({ transcripts: [session] }), ({ item }) => item?.kind === 'text')).item.text;

await reeve.setGoal(session, { objective: 'Light it', checks: ['test -e lamp'], budget: { turns: 1 } });
seen.goal = [(await reeve.wait(session)).goal.state];
writeFileSync((await reeve.wait(session)).cwd + '/lamp', '');
await reeve.extendGoal(session, { turns: 2 });
await reeve.wait(session);
seen.goal.push((await reeve.goal(session)).state);
seen.land = [await reeve.land(session, { checks: ['false'] }), await reeve.land(session)].map(({ outcome }) => outcome);
const auto = await reeve.autoGoal((await reeve.start({ ...codex, text: 'Sweep up' })).id, { budget: { turns: 1 } });
seen.auto = [auto.objective, auto.budget.turns];

const ending = until(reeve.events(), ({ task }) => task?.id === 'second' && task.state === 'done');
writeFileSync('../todo.md', '- [ ] One <!-- id: first -->');
await reeve.loadBacklog('../todo.md', { agent: 'codex' });
await reeve.addTask({ ...codex, id: 'second', after: ['first'], text: 'Two', checks: ['test -e lamp'] });
seen.tasks = (await reeve.waitForBacklog()).map(({ id, state }) => id + ' ' + state);
seen.event = (await ending).type;
seen.refusal = await reeve.retryTask('first').catch(({ message }) => message);

const endless = until(reeve.events(), () => false);
reeve.close();
await endless;
console.log(JSON.stringify(seen));
`;

test('a program has a run, a goal, a landing and a backlog done, and hears of them', async () => {
  const { world, inProject } = await createProject();
  world.improvise = () => [{ say: 'GOAL: done' }];
  world.configure('[backlog]\nmin_free_memory_mb = 0\n');
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  writeFileSync(join(world.project, '.gitignore'), 'node_modules\n');
  writeFileSync(join(world.project, 'night.mjs'), UNATTENDED);
  for (const line of ['init -b main', 'add .', 'commit -m Start']) await world.git(...line.split(' '));
  const { stdout, stderr } = await inProject`${process.execPath} night.mjs`;
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    run: ['done', 'GOAL: done'],
    item: 'GOAL: done',
    goal: ['exhausted', 'verified'],
    land: ['check-failed', 'landed'],
    auto: ['Sweep up', 1],
    tasks: ['first done', 'second done'],
    event: 'task',
    refusal: expect.stringContaining('nothing to retry'),
  });
  expect(world.file('lamp')).toBe('');
});
