/** A goal on the real Claude Code in the person's own terminal. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { FOREVER, gate } from '../rig/world.ts';
import { hasTmux, NAME, openTerminal } from './hooks-rig.ts';

test.skipIf(!hasTmux && !process.env.CI)(
  'an idle `claude` is woken for its goal, lets the person go first, and never waits for Reeve',
  async () => {
    const { world, tmux, start, say, sees, screen, record, untilDone } = await openTerminal({
      'Find the key': [[{ say: 'Looking.' }]],
      'mine first': [[{ say: 'Yours done.' }]],
      'anyone there': [[{ say: 'Still here.' }]],
    });
    const goal = async () => (await record()).session.goal;
    const authors = async () =>
      (await world.items(NAME)).filter(({ kind }) => kind === 'message').map(({ from }) => from ?? 'person');
    await world.run('daemon', 'start');
    await start('claude');
    await say('Find the key');
    await untilDone('Looking.');
    await world.run('daemon', 'restart');
    expect((await world.reeve(['goal', 'auto', NAME, '--budget-usd', '1'])).stderr).toContain('no cost');

    const firstTurn = gate();
    world.improvise = () => [{ say: 'Searching. ' }, { until: firstTurn.until }, { say: 'Not yet.' }];
    const set = await world.run('goal', 'auto', NAME, '--check', 'ls key', '--budget-turns', '2');
    expect(set).toMatchObject({ objective: 'Find the key', budget: { turns: 2 } });
    await sees('Reeve goes on with the goal');
    await expect.poll(authors).toEqual(['person', 'goal']);
    await say('mine first');
    // Keys that a busy `claude` reads in one go count as a paste.
    await expect.poll(screen).not.toMatch(/─\n❯\smine first/);
    await tmux('send-keys', '-l', 'half a thought');
    await sees('half a thought');
    firstTurn.open();
    await expect.poll(goal).toMatchObject({ state: 'exhausted', turns: 2 });
    expect(await authors()).toEqual(['person', 'goal', 'person']);
    expect((await goal()).spent.tokens.input).toBeGreaterThan(0);

    world.improvise = () => {
      writeFileSync(join(world.project, 'key'), '');
      return [{ say: 'GOAL: done' }];
    };
    await world.run('goal', 'extend', NAME);
    await expect.poll(goal).toMatchObject({ state: 'verified', turns: 3 });
    expect(world.calls.some(({ body }) => body.includes('This check failed with exit code'))).toBe(true);
    await sees('half a thought');

    const { pid } = await world.run('daemon', 'status');
    process.kill(pid, 'SIGSTOP');
    try {
      await tmux('send-keys', 'C-u');
      await expect.poll(screen).not.toContain('half a thought');
      await say('anyone there');
      await sees('Still here.');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await untilDone('Still here.');

    // Escape runs no Stop hook, and exiting must not leave Reeve working in the person's place.
    const endless = vi.fn(() => [{ say: 'Endless. ' }, FOREVER]);
    world.improvise = endless;
    await world.run('goal', 'auto', NAME);
    await expect.poll(() => endless).toHaveBeenCalled();
    await expect.poll(async () => (await authors()).at(-1)).toBe('goal');
    await tmux('send-keys', 'Escape');
    await expect.poll(goal).toMatchObject({ state: 'paused', reason: 'The turn was interrupted.' });
    world.improvise = () => [{ say: 'GOAL: blocked: which key?' }];
    await world.run('goal', 'resume', NAME);
    await expect
      .poll(goal)
      .toMatchObject({ state: 'needs-you', reason: expect.stringContaining('which key') });

    // As an earlier Reeve left them.
    const settings = join(world.env.CLAUDE_CONFIG_DIR, 'settings.json');
    writeFileSync(settings, readFileSync(settings, 'utf8').replaceAll('"asyncRewake"', '"async"'));
    for (const words of [
      ['set', NAME, 'More'],
      ['resume', NAME],
      ['extend', NAME],
    ])
      expect((await world.reeve(['goal', ...words])).stderr).toContain('Run `reeve hooks install`');

    await say('/exit');
    await expect
      .poll(goal)
      .toMatchObject({ state: 'paused', reason: expect.stringContaining('no longer runs') });
    await expect.poll(() => world.processes().filter(({ command }) => /hook\.js/.test(command))).toEqual([]);
  },
);
