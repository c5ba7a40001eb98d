import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, FOREVER } from '../rig/world.ts';

test.each(['gpt-5.5', 'gpt-6.3-astra'])(
  'a turn on %s shows its reasoning, commands, edits and usage',
  async (model) => {
    const world = await createWorld({
      work: [
        [{ think: 'First look around' }, { say: 'Looking.' }, { run: `echo "it's" $((1 + 1)); exit 3` }],
        [{ create: 'notes.txt', content: 'one\ntwo\n' }],
        [{ edit: 'notes.txt', before: 'two', after: 'three' }],
        { acts: [{ say: 'All done.' }], contextTokens: 50_000, limitPercent: 41 },
      ],
    });
    await world.start('a', 'work', '--model', model);
    await world.run('wait', 'a');

    const { session, items } = await world.run('show', 'a');
    expect(items).toMatchObject([
      { kind: 'message', text: 'work' },
      { kind: 'reasoning', text: 'First look around' },
      { kind: 'text', text: 'Looking.' },
      {
        kind: 'command',
        text: `echo "it's" $((1 + 1)); exit 3`,
        output: "it's 2\n",
        exitCode: 3,
        status: 'failed',
      },
      {
        kind: 'edit',
        status: 'done',
        files: [{ change: 'add', added: 2, diff: '@@ -0,0 +1,2 @@\n+one\n+two\n' }],
      },
      { kind: 'edit', status: 'done', files: [{ change: 'update', added: 1, removed: 1 }] },
      { kind: 'text', text: 'All done.' },
    ]);
    expect(world.file('notes.txt')).toBe('one\nthree\n');
    expect(session).toMatchObject({
      state: 'idle',
      activity: 'All done.',
      unread: true,
      context: { used: 50_020 },
      costUsd: null,
      mode: { model, access: 'workspace', approvals: 'ask', network: false },
    });
    const connection = await world.connect();
    expect((await connection.call('overview/read', {})).rateLimits).toMatchObject([
      { agent: 'codex', usedPercent: 41 },
    ]);
  },
);

test('text can be read while it streams, and a plan is updated in place', async () => {
  const world = await createWorld({
    work: [
      [{ plan: [{ step: 'Look', status: 'in_progress' }] }],
      [{ plan: [{ step: 'Look', status: 'completed' }] }],
      [{ say: `So far ${'more '.repeat(5000)}`, wordsPerSecond: 20 }, FOREVER],
    ],
  });
  await world.start('a', 'work');
  await expect
    .poll(() => world.items('a'))
    .toMatchObject([
      { kind: 'message' },
      { kind: 'plan', steps: [{ text: 'Look', status: 'done' }] },
      { kind: 'text', status: 'running', text: expect.stringMatching(/^So far more/) },
    ]);
});

test('line separators, NULs and emoji pass through whole, both ways', async () => {
  const text = 'a\u2028b\u2029c 👩‍💻 \0 d';
  const world = await createWorld({ [text]: [[{ say: [...text] }]] });
  await world.run('new', '--name', 'a');
  await world.reeve(['send', 'a', '-'], { input: text });
  await world.run('wait', 'a');
  expect(world.heard()).toEqual([text]);
  expect(await world.items('a')).toMatchObject([{ text }, { text }]);
});

test('flags reach Codex, and the mode shown is the one that it reports', async () => {
  const world = await createWorld({ work: [[{ run: 'touch ../extra/made' }]] });
  const extra = join(world.root, 'extra');
  mkdirSync(extra);
  await world.start('a', 'work', '--network', '--add-dir', extra, '--effort', 'high', '--approvals', 'never');
  await world.start('b', 'think', '--plan', '--access', 'read-only', '--approvals', 'strict');
  await world.run('wait', 'a');
  await world.run('wait', 'b');

  const modes = [
    { mode: { network: true, addDirs: [extra], effort: 'high', approvals: 'never', plan: false } },
    { mode: { network: false, access: 'read-only', approvals: 'strict', plan: true } },
  ];
  expect(await world.run('ls')).toMatchObject(modes);
  expect(world.file('../extra/made')).toBe('');

  await world.run('daemon', 'stop');
  await world.run('resume', 'a');
  await world.run('resume', 'b');
  await expect.poll(() => world.run('ls')).toMatchObject(modes);
});

test("a mode in the person's own config stands unless a flag overrides it, but a model never approves", async () => {
  const world = await createWorld({ work: [[{ run: 'touch x', because: 'why' }]] });
  const config = join(world.env.CODEX_HOME, 'config.toml');
  writeFileSync(
    config,
    `sandbox_mode = "read-only"\napprovals_reviewer = "auto_review"\n${readFileSync(config)}`,
  );

  expect(await world.start('own', 'work')).toMatchObject({ mode: { access: 'read-only' } });
  expect(await world.start('flag', 'hello', '--access', 'workspace')).toMatchObject({
    mode: { access: 'workspace' },
  });
  expect(await world.untilRequest('own')).toMatchObject({ command: 'touch x' });
});
