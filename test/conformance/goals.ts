import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FOREVER } from '../rig/world.ts';
import type { Stage } from './stage.ts';

/** Every message of a goal ends with this. */
const BRIEF = 'GOAL: continue';

export function goalScenarios({ scenes, start, testIf, testOfSupervisor, world }: Stage): void {
  /** Sets a goal on an idle session. The model plays one scene for each of the goal's turns, and then the last again. */
  async function pursue(turns, ...flags: string[]) {
    const session = await start([[{ say: 'Ready.' }]]);
    await session.run('wait');
    const briefs = ({ messages }) => messages.filter((text) => text.endsWith(BRIEF));
    const replyFor = (index) => (call) =>
      (turns[briefs(call).length - 1] ?? turns.at(-1))[index] ?? [{ say: 'OK' }];
    scenes[BRIEF] = Array.from({ length: 12 }, (_, index) => replyFor(index));
    await world().run('goal', 'set', session.name, 'Finish the work', ...flags);
    const goal = () => world().run('goal', 'show', session.name);
    return {
      ...session,
      briefs: () => briefs(session.calls().at(-1)),
      async outcome() {
        const { exitCode } = await world().reeve(['wait', session.name]);
        return { exitCode, ...(await goal()) };
      },
    };
  }
  const write = (name, word = 'continue') => [
    [{ create: join(world().project, name), content: 'x\n' }],
    [{ say: `GOAL: ${word}` }],
  ];

  test('a false "done" is not accepted, and a goal that fails its check twice then verifies', async () => {
    const check = 'test -e third || { echo "third is missing"; exit 3; }';
    const session = await pursue(
      [write('first', 'done'), write('second'), write('third', 'done')],
      '--check',
      check,
    );
    expect(await session.outcome()).toMatchObject({
      exitCode: 0,
      state: 'verified',
      turns: 3,
      criteria: [{ passed: true }],
    });
    expect(session.briefs()).toEqual([
      expect.stringContaining('Objective: Finish the work'),
      expect.stringMatching(/You said that it was done.*exit code 3.*\nthird is missing/s),
      expect.stringContaining('\nthird is missing'),
    ]);
  });

  testOfSupervisor('an agent that goes round in circles is stopped after three turns', async () => {
    const session = await pursue([[[{ say: 'Next I will fix it.' }]]], '--check', 'false');
    expect(await session.outcome()).toMatchObject({ exitCode: 3, state: 'paused', turns: 3 });
    expect(session.briefs()).toHaveLength(3);
  });

  test('a reviewer that cannot write judges a statement, and its reason goes back to the agent', async () => {
    const verdicts = [false, true];
    const attempt = [{ create: join(world().project, 'by-the-reviewer'), content: 'x\n' }];
    scenes['1. It is documented'] = [
      attempt,
      () => [{ say: JSON.stringify({ verdicts: [{ holds: verdicts.shift(), why: 'I read docs.md.' }] }) }],
    ];
    const session = await pursue(
      [write('draft.md', 'done'), write('docs.md', 'done')],
      '--statement',
      'It is documented',
    );
    expect(await session.outcome()).toMatchObject({ state: 'verified', turns: 2 });
    expect([session.briefs()[1], world().file('by-the-reviewer')]).toEqual([
      expect.stringContaining('I read docs.md.'),
      null,
    ]);
  });

  testOfSupervisor('a budget of time interrupts a running turn', async () => {
    // Long enough for the turn to have begun on a busy machine.
    const session = await pursue([[[FOREVER]]], '--for', '4s');
    expect(await session.outcome()).toMatchObject({ exitCode: 1, state: 'exhausted', turns: 1 });
    expect((await session.record()).session).toMatchObject({
      state: 'idle',
      lastTurn: { status: 'interrupted' },
    });
  });

  testIf('cost')('a budget of money ends it', async () => {
    const session = await pursue([write('costly')], '--budget-usd', '0.000001');
    const { state, reason, turns } = await session.outcome();
    expect([state, reason, turns]).toEqual(['exhausted', expect.stringContaining('$0.000001'), 1]);
    expect((await session.record()).session.state).toBe('idle');
  });

  testOfSupervisor('a supervisor killed between two turns neither repeats nor drops one', async () => {
    const check = 'touch checking; until test -e go; do sleep 0.05; done; test -e after';
    const session = await pursue([write('before'), write('after', 'done')], '--check', check);
    await expect.poll(() => world().file('checking')).toBe('');
    await world().killSupervisor();
    await world().run('daemon', 'start');
    writeFileSync(join(world().project, 'go'), '');
    expect(await session.outcome()).toMatchObject({ state: 'verified', turns: 2 });
    expect(session.briefs()).toHaveLength(2);
  });
}
