/** A goal's budgets and limits stop the real Claude Code in the person's own terminal. */
import { expect, test, vi } from 'vitest';
import { gate } from '../rig/world.ts';
import { DIALOG, hasTmux, NAME, openTerminal } from './hooks-rig.ts';

test.skipIf(!hasTmux && !process.env.CI)(
  "a goal's turn is stopped with its dialog and its sub-agents, and the person's own turns are not",
  async () => {
    const ready = gate();
    const { world, start, say, sees, screen, record, untilDone } = await openTerminal({
      'Find the key': [[{ say: 'Looking.' }]],
      'my own turn': [[{ run: 'sleep 1.5' }], [{ run: 'ls' }], [{ say: 'Yours done.' }]],
    });
    const session = async () => (await record()).session;
    const untilStopped = (reason: string) =>
      expect.poll(session).toMatchObject({
        turn: null,
        workingSubagents: 0,
        goal: { reason: expect.stringContaining(reason) },
      });
    await world.run('daemon', 'start');
    await start('CLAUDE_CODE_MAX_RETRIES=0 claude');
    await say('Find the key');
    await untilDone('Looking.');

    // A turn that would never end by itself.
    world.improvise = () => [{ run: 'ls' }];
    const { stdout } = await world.reeve(['goal', 'auto', NAME, '--budget-tokens', '1']);
    expect(stdout).toContain('stop a turn only before or after a tool call');
    await untilStopped('tokens is spent');
    await sees('Reeve stopped this turn');
    expect(await session()).toMatchObject({ state: 'idle', lastTurn: { status: 'interrupted' } });

    world.configure('[watchdogs]\nturn_limit = "1s"');
    await say('my own turn');
    await untilDone('Yours done.');

    // The call that the model makes after the limit is not run, though it needs no approval.
    world.improvise = () => [{ until: ready.until }, { run: 'ls -d .' }];
    await world.run('goal', 'auto', NAME);
    await expect.poll(session).toMatchObject({ turn: { cut: { by: 'time' } } });
    ready.open();
    await untilStopped('reached its limit of 1s');
    expect((await world.items(NAME)).findLast(({ kind }) => kind === 'command')).toMatchObject({
      text: 'ls -d .',
      output: expect.stringContaining('Reeve stopped this turn'),
    });
    await world.run('goal', 'clear', NAME);
    world.configure('');

    world.improvise = () => [{ run: 'touch late' }];
    await world.run('goal', 'auto', NAME, '--for', '3s');
    await untilStopped('Its time is up');
    await expect.poll(screen).not.toContain(DIALOG);
    expect((await record()).requests).toEqual([]);
    expect(world.file('late')).toBeNull();

    // The end of a sub-agent begins another turn, which must not go on either.
    world.improvise = vi
      .fn(() => [{ run: 'ls' }])
      .mockReturnValueOnce([{ delegate: 'errand', name: 'helper' }]);
    await world.run('goal', 'auto', NAME, '--budget-tokens', '100k');
    await untilStopped('tokens is spent');
    await expect.poll(session).toMatchObject({ notReady: null, subagents: [{ name: 'helper' }] });

    world.improvise = () => [{ fail: 429, resetsAt: Date.now() + 3_600_000 }];
    await world.run('goal', 'auto', NAME);
    await expect.poll(session).toMatchObject({
      lastTurn: { cause: 'usage-limit' },
      goal: { state: 'needs-you', failures: 0 },
    });
  },
);
