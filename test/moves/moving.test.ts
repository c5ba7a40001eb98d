import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createFakeWorld } from '../acp/fake-world.ts';
import { inTerminal, outside } from '../rig/outside.ts';
import { REEVE } from '../rig/places.ts';
import { createWorld, type World } from '../rig/world.ts';

const look = [[{ run: 'echo seen-it' }], [{ say: 'All is well' }]];

const WAITING = 'touch begun; until [ -e finish ]; do sleep 0.1; done';

const AGENTS = [
  { agent: 'claude', model: 'claude-haiku-5-5', run: ['-p', '--allowedTools=Bash', '--model'] },
  { agent: 'opencode', model: 'scripted/m2', run: ['run', '--model'] },
];

/** Otherwise Claude Code begins by asking about its look, the key and the directory. */
function skipWelcome({ project, root }: World): void {
  const welcomed = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['made-up'] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(root, 'claude', '.claude.json'), JSON.stringify(welcomed));
}

async function story(world: World, name: string): Promise<string[]> {
  const items: { kind: string; text: string }[] = await world.items(name);
  return items.filter(({ kind }) => kind !== 'notice').map(({ text }) => text);
}

async function say(world: World, name: string, text: string) {
  await world.run('send', name, text);
  await world.run('wait', name);
}

// One story for each agent, as each start of OpenCode takes seconds.
test.each(AGENTS)(
  'a session of $agent is imported as it runs, taken back, forked, and opened there again',
  async ({ agent, model, run }) => {
    const world = await createWorld({
      look: [[{ run: WAITING }], [{ say: 'All is well' }]],
      meanwhile: [[{ say: 'Done over there' }]],
    });
    const own = outside(world, agent, [...run, model, 'look']);
    onTestFinished(async () => {
      own.kill();
      await own.catch(() => {});
    });
    await expect.poll(() => world.file('begun')).toBe('');
    await world.run('daemon', 'start');
    const { found } = await world.call('import/list', { agent });
    expect(found).toMatchObject([{ agent, cwd: world.project }]);
    await world.call('import/take', { ...found[0], name: 'old' });
    expect(await story(world, 'old')).toEqual(['look', WAITING]);
    expect((await world.reeve(['send', 'old', 'mine'])).stderr).toMatch(new RegExp(`runs in ${agent},.*pid`));
    writeFileSync(join(world.project, 'finish'), '');
    await own;
    await expect.poll(async () => (await world.record('old')).session.ownership).toBe('owned');
    expect(await world.items('old')).toContainEqual(
      expect.objectContaining({ text: WAITING, status: 'done' }),
    );

    await say(world, 'old', 'go on');
    expect(world.calls.at(-1)).toMatchObject({ model: model.split('/').at(-1), messages: ['look', 'go on'] });
    await world.run('fork', 'old', '--name', 'copy');
    await say(world, 'copy', 'other way');
    expect(world.calls.at(-1)).toMatchObject({
      model: model.split('/').at(-1),
      messages: ['look', 'go on', 'other way'],
    });
    const before = ['look', WAITING, 'All is well', 'go on', 'OK'];
    expect(await story(world, 'old')).toEqual(before);
    expect(await story(world, 'copy')).toEqual([...before, 'other way', 'OK']);
    for (const name of ['old', 'copy']) {
      const { tokens, context } = (await world.record(name)).session;
      expect((tokens?.input ?? 0) / (context?.used ?? 0), 'calls that were counted').toBeCloseTo(1, 1);
    }

    skipWelcome(world);
    const terminal = inTerminal(world, process.execPath, [REEVE, 'open', 'old']);
    await terminal.waitFor('All is well');
    terminal.write('meanwhile');
    await terminal.waitFor('meanwhile');
    terminal.write('\r');
    await terminal.waitFor('Done over there');
    expect(terminal.screen() + world.calls.at(-1)?.body).not.toContain('reeve-asks');
    terminal.write('/exit');
    await terminal.waitFor('/exit');
    terminal.write('\r');
    await terminal.waitFor('old is back in Reeve.');

    await say(world, 'old', 'once more');
    expect(world.heard()).toEqual(expect.arrayContaining(['look', 'meanwhile', 'once more']));
    expect(await story(world, 'old')).toEqual([...before, 'meanwhile', 'Done over there', 'once more', 'OK']);
  },
);

test('a session that was resumed in Claude Code is not driven twice', async () => {
  const world = await createWorld({ look });
  await world.start('a', 'look', '--agent', 'claude', '--access', 'full');
  await world.run('wait', 'a');
  await world.run('daemon', 'stop');
  await world.run('ls');
  const { agentSessionId } = (await world.record('a')).session;
  skipWelcome(world);
  const own = inTerminal(world, 'claude', ['--resume', String(agentSessionId)]);
  await own.waitFor('All is well');
  await world.reeve(['send', 'a', 'mine']);
  await expect.poll(async () => (await world.record('a')).session.ownership).toBe('watched');
  expect(await world.deliveries('a')).toMatchObject({ mine: 'held' });
  await own.close();
  await expect.poll(async () => (await world.record('a')).session.ownership).toBe('owned');
  await world.run('resume', 'a');
  await world.run('wait', 'a');
  expect(await story(world, 'a')).toEqual(['look', 'echo seen-it', 'All is well', 'mine', 'OK']);
});

test('work is handed off after a usage limit, and exported', async () => {
  const world = await createWorld({
    build: [[{ create: 'new.txt', content: 'one\n' }], [{ say: 'Half is done' }]],
    more: [[{ fail: 429, resetsAt: Date.now() + 3_600_000 }]],
  });
  await world.git('init');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  await world.start('a', 'build', '--agent', 'codex', '--access', 'full');
  await world.run('wait', 'a');
  await world.run('send', 'a', 'more');
  await world.untilState('a', 'failed');
  const env = { EDITOR: 'sed -i s/Half/Most/' };
  const handed = await world.reeve(['handoff', 'a', '--agent', 'claude', '--name', 'b'], { env });
  expect(handed.stdout + handed.stderr).toContain('Handed a off to b');
  await world.run('wait', 'b');
  expect(world.heard()?.at(-1)).toMatch(/## Objective\nbuild.*- more.*Most is done.*new\.txt \(new, \+1/s);

  expect((await world.reeve(['export', 'a'])).stdout).toMatch(/^# a\n.*> build.*\+one.*Half is done/s);
  await world.run('export', 'a', '--output', 'a.jsonl');
  const lines = readFileSync(join(world.project, 'a.jsonl'), 'utf8').trim().split('\n');
  expect(lines.slice(0, 3).map((line) => JSON.parse(line).kind)).toEqual(['session', 'message', 'edit']);
  expect((await world.reeve(['export', 'a', '--output', 'a.jsonl'])).stderr).toContain('does not exist yet');
});

test('what cannot be moved says why', async () => {
  const world = await createFakeWorld();
  const refusal = async (...args: string[]) => (await world.reeve(args)).stderr;
  const gone = join(world.root, 'gone');
  mkdirSync(gone);
  await outside(world, 'claude', ['-p', 'hello'], gone);
  rmSync(gone, { recursive: true });
  const [{ id }] = await world.run('import', '--agent', 'claude');
  expect(await refusal('import', 'nothing', '--agent', 'claude')).toContain('stored session "nothing"');
  const imported = await world.reeve(['import', id, '--agent', 'claude']);
  expect(imported).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/gone is gone.*--cwd/) });
  mkdirSync(gone);
  expect(await refusal('import', id, '--agent', 'claude')).toContain('here already, as hello');
  expect(await refusal('open', 'hello')).toContain('needs a terminal');

  await world.play('hello');
  await world.run('wait', 'a');
  expect(await refusal('import', '--agent', 'fake')).toContain('no access to its stored sessions');
  expect(await refusal('fork', 'a')).toContain('Hand the work off instead');
});
