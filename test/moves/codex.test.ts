import { expect, test } from 'vitest';
import { inTerminal, outside } from '../rig/outside.ts';
import { REEVE } from '../rig/places.ts';
import { PROCESS_TABLES, useProcessTable } from '../rig/without-proc.ts';
import { createWorld, gate } from '../rig/world.ts';
import { said, skipWelcome, submit } from './codex-rig.ts';

test.each(PROCESS_TABLES)(
  'a thread of `codex exec` is only shown while that runs, then goes on here and can be forked, %s',
  async (table) => {
    const { until, open } = gate();
    const world = await createWorld({
      'look around': [[{ run: 'echo seen' }], [{ until }, { say: 'All seen' }]],
    });
    useProcessTable(world, table);
    const exec = outside(world, 'codex', [
      'exec',
      '--skip-git-repo-check',
      '-m',
      'gpt-6.3-astra',
      'look around',
    ]);
    await expect.poll(() => world.calls.length).toBe(2);
    await world.start('Reeve picks an answer', 'aside', '--agent', 'codex');
    await world.untilState('Reeve picks an answer', 'idle');

    const { found } = await world.call('import/list', { agent: 'codex' });
    expect(found).toMatchObject([{ title: 'look around', cwd: world.project }]);
    await world.run('import', found[0].agentSessionId, '--agent', 'codex', '--name', 'old');
    const refused = await world.reeve(['send', 'old', 'too early']);
    expect(refused.stderr).toMatch(/runs in codex, pid \d+/);

    open();
    await exec;
    await expect.poll(async () => (await world.record('old')).session.ownership).toBe('owned');
    expect(await said(world, 'old')).toEqual(['look around', 'All seen']);
    expect(await world.items('old')).toContainEqual(
      expect.objectContaining({ kind: 'command', text: 'echo seen', output: 'seen\n' }),
    );

    await world.run('send', 'old', 'and now');
    await world.run('wait', 'old');
    await world.run('fork', 'old', '--name', 'copy');
    await world.run('send', 'copy', 'only here');
    await world.run('wait', 'copy');
    expect(world.heard()).toEqual(expect.arrayContaining(['look around', 'and now', 'only here']));
    expect(await said(world, 'old')).toEqual(['look around', 'All seen', 'and now', 'OK']);
    expect(await said(world, 'copy')).toEqual([
      'look around',
      'All seen',
      'and now',
      'OK',
      'only here',
      'OK',
    ]);

    // Each has had one call of the model since it came.
    const { tokens: oneCall } = (await world.record('Reeve picks an answer')).session;
    for (const name of ['old', 'copy']) {
      const { mode, tokens } = (await world.record(name)).session;
      expect(mode?.model).toBe('gpt-6.3-astra');
      expect(tokens?.output).toBe(oneCall?.output);
    }
  },
);

test('`reeve open` hands a thread to the interface while its server stays up, and takes it back', async () => {
  const world = await createWorld({
    first: [[{ say: 'Begun in Reeve' }]],
    'the word is plum': [[{ say: 'Noted' }]],
  });
  skipWelcome(world);
  await world.start('other', 'hello', '--agent', 'codex');
  await world.start('a', 'first', '--agent', 'codex');
  await world.run('wait', 'a');

  const terminal = inTerminal(world, process.execPath, [REEVE, 'open', 'a']);
  await terminal.waitFor('Begun in Reeve');
  await submit(terminal, 'the word is plum');
  await terminal.waitFor('Noted');
  await submit(terminal, '/quit');
  await terminal.waitFor('a is back in Reeve');

  await world.run('send', 'a', 'which word');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(expect.arrayContaining(['first', 'the word is plum', 'which word']));
  expect(await said(world, 'a')).toEqual([
    'first',
    'Begun in Reeve',
    'the word is plum',
    'Noted',
    'which word',
    'OK',
  ]);
  const [a, other] = [await world.record('a'), await world.record('other')];
  expect(other.session.link).toBe('open');
  expect(a.session.tokens?.output).toBe(2 * (other.session.tokens?.output ?? 0));
});
