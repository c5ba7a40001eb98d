import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createDirectories } from '../../src/config/paths.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { describeWorkAtStake, workAtStake } from '../../src/model/restart.ts';
import { findProcess } from '../../src/system/process-table.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { startPuppet } from '../rig/puppet.ts';

const UNTIL_GO = 'until [ -e go ]; do sleep 0.02; done';

async function start() {
  const puppet = await startPuppet({}, { environment: { PATH: SYSTEM_PATH, MY_DB: 'staging' } });
  createDirectories(puppet.paths);
  onTestFinished(() => {
    puppet.supervisor().runner(puppet.session).retire();
    puppet.supervisor().options.processes.endOwnAtOnce({ exceptRecorded: false });
  });
  const latest = () => puppet.items().findLast(({ byPerson }) => byPerson);
  const untilEnded = () => expect.poll(() => latest().status).not.toBe('running');
  return {
    ...puppet,
    latest,
    untilEnded,
    async begin(command: string) {
      await puppet.call('shell/run', { command });
      await expect.poll(() => latest().output).not.toBe('');
    },
    async run(command: string) {
      await puppet.call('shell/run', { command });
      await untilEnded();
      return latest();
    },
    send: async (text: string, mode = 'steer') => (await puppet.call('message/send', { text, mode })).id,
    told: () => puppet.received.filter(([how]) => how === 'send' || how === 'steer').map(([, text]) => text),
  };
}

test("it has the session's directory and variables, no input, no terminal and no agent's mark", async () => {
  const { run, cwd, received } = await start();
  const { output } = await run(
    'cat; tty; pwd; echo "$MY_DB [$REEVE_AGENT]" >&2; (: </dev/tty) 2>/dev/null || echo none',
  );
  expect(output).toBe(`not a tty\n${cwd}\nstaging []\nnone\n`);
  expect(received).toEqual([]);
});

test('it outlasts a turn and an interrupt, and is told with the first message after its end', async () => {
  const { begin, send, emit, call, latest, cwd, untilEnded, told } = await start();
  const first = await send('Work.');
  await emit(STARTED, { type: 'delivered', message: first });
  await begin(`echo early; ${UNTIL_GO}; echo '\`\`\`'`);
  await emit({ type: 'delivered', message: await send('Meanwhile.') });
  await call('session/interrupt');
  await emit({ type: 'turn-ended', outcome: { status: 'interrupted' } }, STARTED);
  expect(latest()).toMatchObject({ status: 'running', output: 'early\n' });

  writeFileSync(join(cwd, 'go'), '');
  await untilEnded();
  await send('One.');
  await send('Two.');
  expect(told()).toEqual([
    'Work.',
    'Meanwhile.',
    expect.stringMatching(/Exit code: 0\nOutput:\n````\nearly\n```\n````\n\nThe message follows.\n\nOne.$/),
    'Two.',
  ]);
});

test('it waits through a restart, a slash command and a message that came back unread', async () => {
  const { run, shutDown, send, emit, call, told, record } = await start();
  await run('echo out-$((6 * 7))');
  await shutDown('restart');
  await emit(STARTED, { type: 'delivered', message: await send('/init now') });
  const dropped = await send('Lost.');
  await emit({ type: 'undelivered', message: dropped, cause: 'dropped' }, COMPLETED);
  await call('message/remove', { message: dropped });
  await emit(STARTED, { type: 'delivered', message: await send('/etc/hosts is wrong.') });
  await send('Last.');
  expect(told().map((text) => text.includes('out-42'))).toEqual([false, true, true, false]);
  expect(record().session.untold).toEqual([]);
});

test('a message that may have arrived keeps it from being told again', async () => {
  const { run, send, emit, call, told } = await start();
  await run('echo out-$((6 * 7))');
  await emit(STARTED);
  const message = await send('Unsure.');
  await emit({ type: 'undelivered', message, cause: 'unknown' });
  await send('Second.');
  await call('message/remove', { message });
  await send('Third.');
  expect(told().slice(1)).toEqual(['Second.', 'Third.']);
});

test('after a crash it is not run again, and the agent hears how far it got', async () => {
  const { begin, crash, cwd, latest, items, send, told, record } = await start();
  await begin(`echo ran >> runs; echo half-$((6 * 7)); ${UNTIL_GO}`);
  expect(workAtStake(record())).toBe('person-command');
  expect(describeWorkAtStake(record())).toContain('runs a command of yours');
  await crash(OPENED);
  expect(latest()).toMatchObject({ status: 'interrupted', output: 'half-42\n' });
  expect(items().at(-1).text).toContain('is not run again');
  await send('Well?');
  expect(told()).toEqual([expect.stringMatching(/no exit code.*half-42/s)]);
  expect(readFileSync(join(cwd, 'runs'), 'utf8')).toBe('ran\n');
});

test('stopping it ends all that it started, and keeps its output', async () => {
  const { begin, call, latest } = await start();
  await begin('sleep 600 & echo $!; wait');
  await call('shell/stop');
  expect(latest()).toMatchObject({ status: 'interrupted', output: expect.stringMatching(/^\d+\n$/) });
  await expect.poll(() => findProcess(Number(latest().output))).toBeUndefined();
  await expect(call('shell/stop')).rejects.toThrow('No command of yours is running');
});

test('of a long output, the start and the end are kept and told', async () => {
  const { run, send, told, supervisor, session } = await start();
  const { seq } = await run('seq 1000000');
  const { output } = supervisor().transcripts.whole(session, seq);
  expect(output.length).toBeLessThanOrEqual(LIMITS.commandOutputLength);
  await send('See?');
  expect(told()[0].length).toBeLessThan(LIMITS.toldOutputLength + 1000);
  expect(told()[0]).toMatch(/```\n1\n2\n.*left out.*\n1000000\n```/s);
});

test('a directory that is gone, or a worktree that is being set up, is named', async () => {
  const { call, supervisor, session, cwd } = await start();
  const place = join(cwd, 'gone');
  const change = (fields: object) =>
    supervisor()
      .runner(session)
      .apply((step) => step.update(fields));
  change({ cwd: place });
  await expect(call('shell/run', { command: 'true' })).rejects.toThrow(`The directory ${place} is gone.`);
  await expect(call('shell/locate')).rejects.toThrow('is gone');
  writeFileSync(join(cwd, 'config.toml'), `[worktrees]\nsetup = "${UNTIL_GO}"\n`);
  change({ cwd, worktree: { path: cwd, source: cwd, branch: 'b', target: null, setup: 'due' } });
  await expect(call('shell/locate')).rejects.toThrow('is still being set up');
});
