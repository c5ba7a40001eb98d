/** The real Claude Code, started by the person in a real tmux. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { openPty } from '../rig/pty.ts';
import { DIALOG, hasTmux, NAME, openTerminal } from './hooks-rig.ts';

const SCENES: Record<string, Scene> = {
  first: [[{ say: 'Making it.' }, { run: 'touch made' }], [{ say: 'Made it.' }]],
  second: [[{ run: 'touch second' }], [{ say: 'Second done.' }]],
  change: [
    [{ create: 'notes.txt', content: 'hello\n' }],
    [{ ask: 'Which one?', options: ['Red', 'Blue'] }],
    [{ say: 'Changed.' }],
  ],
  slow: [[{ run: 'touch begun; until [ -e finish ]; do sleep 0.1; done' }], [{ say: 'Slow done.' }]],
  design: [[{ propose: 'Paint it blue.' }], [{ say: 'Planned.' }]],
  big: [[{ create: 'big.txt', content: 'a long line\n'.repeat(30_000) }], [{ say: 'Big done.' }]],
  refused: Array.from({ length: 10 }, () => [{ fail: 400 }]),
  delegate: [[{ delegate: 'errand', name: 'helper' }], [{ say: 'Delegated.' }]],
  errand: [[{ run: 'touch one' }], [{ run: 'touch two' }], [{ say: 'Errand done.' }]],
};

describe.skipIf(!hasTmux && !process.env.CI)('a claude in the person’s own tmux pane', () => {
  test('a request from a real `claude` in tmux is answered from ours, or there', async () => {
    const {
      world,
      socket,
      env,
      tmux,
      start,
      say,
      sees,
      answer,
      record,
      texts,
      untilDone,
      untilInboxIsEmpty,
    } = await openTerminal(SCENES);
    await world.run('daemon', 'start');
    await start('claude');
    await world.untilState(NAME, 'idle');
    expect((await record()).session.elsewhere).toMatchObject({ how: 'hooks', pane: { socket, id: '%0' } });

    await say('first');
    const command = await world.untilRequest(NAME);
    expect(command).toMatchObject({ kind: 'command', command: 'touch made' });
    await sees(DIALOG);
    await world.run('approve', command.id);
    await untilDone('Made it.');
    expect(world.file('made')).toBe('');
    expect(await world.items(NAME)).toMatchObject([
      { kind: 'message', text: 'first' },
      { kind: 'text', text: 'Making it.' },
      { kind: 'command', text: 'touch made', status: 'done' },
      { kind: 'text', text: 'Made it.' },
    ]);
    expect((await record()).session.context?.used).toBeGreaterThan(0);
    expect((await world.reeve(['send', NAME, 'hello'])).stderr).toContain('runs in tmux pane %0');

    await say('second');
    await world.run('deny', (await world.untilRequest(NAME)).id, '--reason', 'Not today');
    await untilDone('Second done.');
    expect(world.calls.at(-1)?.toolResults.at(-1)).toContain('Not today');

    await say('change');
    const edit = await world.untilRequest(NAME);
    expect(edit).toMatchObject({ kind: 'edit', diff: expect.stringContaining('+hello') });
    await world.run('approve', edit.id);
    const question = await world.untilRequest(NAME);
    expect(question.kind).toBe('question');
    await world.run('answer', question.id, 'Blue');
    await untilDone('Changed.');
    expect(world.file('notes.txt')).toBe('hello\n');
    expect(world.calls.at(-1)?.toolResults.at(-1)).toContain('Blue');

    // Yes in the pane clears the inbox while the command still runs.
    await say('slow');
    await world.untilRequest(NAME);
    await answer('1');
    await untilInboxIsEmpty();
    await world.untilState(NAME, 'working');
    writeFileSync(join(world.project, 'finish'), '');
    await untilDone('Slow done.');

    await say('second');
    await world.untilRequest(NAME);
    await answer('Escape');
    await expect
      .poll(record)
      .toMatchObject({ requests: [], session: { state: 'idle', activity: 'Interrupted' } });
    expect(world.file('second')).toBeNull();

    // A sub-agent's request waits in the inbox until someone looks at the pane.
    await say('delegate');
    const errand = await world.untilRequest(NAME);
    expect((await record()).requests).toMatchObject([{ subagent: 'helper', command: 'touch one' }]);
    await world.run('approve', errand.id);
    expect((await world.untilRequest(NAME)).command).toBe('touch two');
    const client = openPty('tmux', ['-S', socket, 'attach'], {
      env,
      cwd: world.project,
      columns: 100,
      rows: 51,
    });
    await answer('1');
    await client.close();
    await expect.poll(() => world.file('two')).toBe('');
    await untilDone('OK');

    await tmux('send-keys', 'BTab');
    await sees('accept edits on');
    await tmux('send-keys', 'BTab');
    await sees('plan mode on');
    await say('design');
    const plan = await world.untilRequest(NAME);
    expect((await record()).requests).toMatchObject([{ kind: 'plan', plan: 'Paint it blue.' }]);
    await world.run('approve', plan.id);
    await untilDone('Planned.');
    // The Stop hook reports the mode, and may come after the transcript has ended the turn.
    await expect.poll(async () => (await record()).session.mode?.plan).toBe(false);
    expect(readFileSync(join(world.env.CLAUDE_CONFIG_DIR, 'settings.json'), 'utf8')).not.toContain('"allow"');

    const { agentSessionId } = (await record()).session;
    await say('/clear');
    await expect.poll(async () => (await record()).session.agentSessionId).not.toBe(agentSessionId);
    await say('afresh');
    await untilDone('OK');
    await say('/exit');
    await expect.poll(async () => (await record()).session.ownership).toBe('owned');

    // Reeve's own process runs the same hooks, and reports nothing.
    await world.run('send', NAME, 'second');
    await world.run('approve', (await world.untilRequest(NAME)).id);
    await untilDone('Second done.');
    expect(world.heard()).toEqual([expect.stringContaining('afresh'), expect.stringContaining('second')]);
    expect((await texts()).filter((text: string) => text === 'afresh')).toHaveLength(1);
    expect(await world.run('ls')).toHaveLength(1);
  }, 180_000);

  test('it comes to no harm without a supervisor, and is picked up after a resume, a crash and a stop', async () => {
    const { world, env, start, say, sees, screen, answer, record, texts } = await openTerminal(SCENES);
    await start('claude');
    await say('first');
    await answer('1');
    await sees('Made it.');
    await expect.poll(screen).not.toMatch(/hook/i);
    expect(await world.run('daemon', 'status')).toMatchObject({ running: false });
    await say('/exit');
    await sees('--resume');

    await world.run('daemon', 'start');
    await start('env -u TMUX -u TMUX_PANE claude --continue');
    await world.untilState('first', 'idle');
    const { elsewhere } = (await record('first')).session;
    if (elsewhere?.how !== 'hooks' || !elsewhere.process) throw new Error('It is not watched through hooks.');
    expect(elsewhere.pane).toBeUndefined();

    await say('second');
    const { id } = await world.untilRequest('first');
    await world.killSupervisor();
    await world.run('daemon', 'start');
    await world.run('approve', id);
    await world.untilState('first', 'idle');
    expect(world.file('second')).toBe('');
    expect(await texts('first')).toEqual([
      ...['first', 'Making it.', 'touch made', 'Made it.'],
      ...['second', 'touch second', 'Second done.'],
    ]);

    // A script has no dialog to fall back on, so it is left alone.
    await execa('claude', ['-p', 'first'], { env, extendEnv: false, cwd: world.project, input: '' });
    expect(await world.run('ls')).toHaveLength(1);

    await world.run('daemon', 'stop');
    await world.run('daemon', 'start');
    await say('slow');
    await world.untilRequest('first');
    process.kill(elsewhere.process.pid, 'SIGKILL');
    await expect.poll(() => record('first')).toMatchObject({ requests: [], session: { ownership: 'owned' } });
    expect(world.file('begun')).toBeNull();
  }, 120_000);

  test('a grant answers, a failure shows, and `/resume` moves on to another session', async () => {
    const { world, start, say, sees, answer, record, texts, untilDone, untilInboxIsEmpty } =
      await openTerminal(SCENES);
    await world.start('mine', 'hello', '--agent', 'claude');
    await world.untilState('mine', 'idle');
    await world.run('stop', 'mine');
    await start('claude');
    await world.untilState(NAME, 'idle');

    await world.run(
      'grant',
      'add',
      '--command',
      'touch made',
      '--session',
      NAME,
      '--for',
      '1h',
      '--uses',
      '1',
    );
    await say('first');
    await untilDone('Made it.');
    expect(await world.run('ledger')).toMatchObject([{ decision: 'approved', by: 'grant' }]);

    await say('big');
    await world.run('approve', (await world.untilRequest(NAME)).id);
    await untilDone('Big done.');
    expect(world.file('big.txt')).toHaveLength(360_000);

    await say('second');
    await world.untilRequest(NAME);
    await sees('4. No');
    await answer('4');
    await untilInboxIsEmpty();
    await world.untilState(NAME, 'idle');

    await say('refused');
    await world.untilState(NAME, 'failed');

    await say(`/resume ${(await record('mine')).session.agentSessionId}`);
    await expect.poll(async () => (await record('mine')).session.ownership).toBe('watched');
    expect((await record()).session.ownership).toBe('owned');
    await say('afresh');
    await expect.poll(() => texts('mine')).toEqual(['hello', 'OK', 'afresh', 'OK']);
  }, 120_000);
});
