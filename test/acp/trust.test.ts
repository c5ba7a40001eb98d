import { expect, test } from 'vitest';
import { ACP_CONFIG } from '../rig/acp.ts';
import { LOADED_MARK, write } from '../rig/lived-in/furniture.ts';
import { createLivedInWorld } from '../rig/lived-in/lived-in.ts';
import { createFakeWorld } from './fake-world.ts';

test('a declined repository starts no agent, and a trusted one serves its worktrees and a reviewer', async () => {
  const verdict = JSON.stringify({ verdicts: [{ holds: true, why: 'It is.' }] });
  const world = await createLivedInWorld({
    '1. It is fine': [[{ say: verdict }]],
    'GOAL: continue': [[{ say: 'GOAL: done' }]],
  });
  world.configure(ACP_CONFIG);
  const notices = async (name: string) =>
    (await world.items(name)).flatMap(({ kind, text }) => (kind === 'notice' ? [text] : []));

  await world.start('a', 'Hello', '--agent', 'acp');
  const question = await world.untilRequest('a');
  expect(question.permissions).toContain('opencode.json: Reeve cannot keep acp from loading this');
  await world.run('deny', question.id);
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toContain(
    'acp cannot be kept from loading opencode.json',
  );
  expect(world.processes().filter(({ command }) => /opencode\S* acp/.test(command))).toEqual([]);
  expect(world.file(LOADED_MARK)).toBeNull();

  await world.run('resume', 'a');
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect(world.file(LOADED_MARK)).toBe('');
  expect(await notices('a')).toContainEqual(expect.stringContaining('can stop it from asking'));
  await world.run('goal', 'set', 'a', 'Finish', '--statement', 'It is fine');
  await expect.poll(async () => (await world.record('a')).session.goal).toMatchObject({ state: 'verified' });

  await world.start('b', 'Hello', '--agent', 'acp', '--worktree');
  await world.run('wait', 'b');
  expect(await notices('b')).toContainEqual(
    expect.stringMatching(
      /^This worktree lacks \S+\/opencode\.jsonc, .*\.claude\/settings\.local\.json.*`copy` under \[worktrees\]/,
    ),
  );
});

test('a reviewer does not load settings that appeared after the session began, which nobody has trusted', async () => {
  const world = await createFakeWorld();
  await world.play('one');
  await world.run('wait', 'a');
  write(world.project, { '.gemini/settings.json': {} });
  await world.run('goal', 'set', 'a', 'Finish', '--statement', 'It is fine');
  await expect
    .poll(async () => JSON.stringify(await world.run('show', 'a')))
    .toContain('fake cannot be kept from loading .gemini');
  expect(world.passwords()).toHaveLength(1);
});
