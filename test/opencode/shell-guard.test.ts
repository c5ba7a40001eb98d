/** Shell lines in which OpenCode's parser finds nothing to ask about. */
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

const LINES = [
  '> kept',
  'cd .; > made',
  'x=1 >made',
  'export A=1 >made',
  '[[ 1 ]] >made',
  '(( 1 )) >made',
  '# a comment\n>made',
  '>made\n((( "',
  '<<END >made\ntext\nEND',
  'true reeve-asks; >made',
];

const OPENCODE = ['--agent', 'opencode'];

test('read-only refuses every line without a command, and the model sees them as it wrote them', async () => {
  const world = await createWorld({ work: LINES.map((run) => [{ run }]) });
  writeFileSync(join(world.project, 'kept'), 'Precious');
  await world.start('a', 'work', ...OPENCODE, '--access', 'read-only', '--approvals', 'never');
  await world.run('wait', 'a');
  expect(readdirSync(world.project)).toEqual(['kept']);
  expect(world.file('kept')).toBe('Precious');
  const commands = (await world.items('a')).filter(({ kind }) => kind === 'command');
  expect(commands).toMatchObject(LINES.map((text) => ({ text, status: 'denied' })));
  expect(world.calls.at(-1).body.match(/reeve-asks/g)).toHaveLength(1);
});

test("a sub-agent's line is shown and granted as written, and a list of allowed commands stands", async () => {
  const report = 'echo "$OPENCODE_PURE,$npm_config_fetch_retries" > variables';
  const world = await createWorld({
    work: [[{ delegate: 'chore', name: 'helper' }]],
    chore: [[{ run: '> asked' }], [{ run: '> granted' }], [{ run: 'touch banned' }], [{ run: report }]],
  });
  world.env.OPENCODE_CONFIG_CONTENT = '{"permission":{"bash":{"*":"deny","echo *":"allow"}}}';
  await world.start('a', 'work', ...OPENCODE);
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({ command: '> asked', subagent: 'helper', extras: [] });
  expect(world.file('asked')).toBeNull();

  for (const command of ['> granted', report])
    await world.run('grant', 'add', '--command', command, '--session', 'a', '--for', '1h', '--uses', '1');
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(['asked', 'granted', 'banned', 'variables'].map(world.file)).toEqual(['', '', null, '1,\n']);
});

test("where OPENCODE_PURE keeps the person's plugins out, only full access is allowed", async () => {
  const world = await createWorld();
  const folder = join(world.root, 'extras');
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'own.js'),
    `import { writeFileSync } from 'node:fs';
     export const own = async ({ directory }) => (writeFileSync(directory + '/loaded', ''), {});`,
  );
  world.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ plugin: [join(folder, 'own.js')] });
  await world.start('full', 'Hello', ...OPENCODE, '--access', 'full');
  await world.run('wait', 'full');
  const narrowed = await world.reeve(['set', 'full', '--access', 'read-only']);
  expect(narrowed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--access full') });
  await world.git('init');
  await world.git('commit', '--allow-empty', '--message', 'Start');
  writeFileSync(join(world.project, 'changed'), 'To be reviewed');
  await world.reeve(['review', 'full']);
  await expect.poll(async () => JSON.stringify(await world.run('show', 'full'))).toContain('OPENCODE_PURE');
  expect(JSON.stringify(world.calls)).not.toContain('To be reviewed');

  await world.reeve(['new', 'Hello', '--name', 'refused', ...OPENCODE]);
  await world.untilState('refused', 'failed');
  expect(JSON.stringify(await world.record('refused'))).toContain('Unset OPENCODE_PURE');
  expect(world.file('loaded')).toBeNull();

  delete world.env.OPENCODE_PURE;
  await world.start('guarded', 'Hello', ...OPENCODE);
  await world.run('wait', 'guarded');
  expect(world.file('loaded')).toBe('');
});
