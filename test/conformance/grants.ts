import { expect, test } from 'vitest';
import { gate } from '../rig/world.ts';
import type { Stage } from './stage.ts';

export function grantScenarios({ scenes, start, testIf, world }: Stage): void {
  const grant = (session: string, ...flags: string[]) =>
    world().run('grant', 'add', '--session', session, '--for', '1h', ...flags);

  test('a grant of two uses answers two requests, and the third reaches the person', async () => {
    const touch = (name: string) => [{ run: `touch granted-${name}`, because: 'why' }];
    const session = await start([touch('1'), touch('2'), touch('3')]);
    const { id } = await grant(session.name, '--command', 'touch', '--prefix', '--uses', '2');
    await expect.poll(session.request).toMatchObject({ command: 'touch granted-3', whyAsked: { grant: id } });
    expect(['1', '2', '3'].map((name) => world().file(`granted-${name}`))).toEqual(['', '', null]);
    const entry = { decision: 'approved', by: 'grant', outcome: 'done' };
    await expect.poll(() => world().run('ledger', '--session', session.name)).toMatchObject([entry, entry]);
    await session.run('interrupt');
  });

  test('under granted, what no grant covers is denied, the model hears what it may do, and the work goes on', async () => {
    const granted = gate();
    const touch = (name: string) => [{ run: `touch ${name}`, because: 'why' }];
    const session = await start(
      [[{ until: granted.until }, ...touch('uncovered')], touch('covered')],
      '--approvals',
      'granted',
    );
    await grant(session.name, '--command', 'touch covered', '--uses', '1');
    granted.open();
    expect(await session.run('wait')).toMatchObject({ state: 'idle', mode: { approvals: 'granted' } });
    expect(session.input()).toMatch(/no grant covers this one: run touch uncovered.*- run touch covered/);
    expect(['uncovered', 'covered'].map(world().file)).toEqual([null, '']);
    const ledger = await world().run('ledger', '--session', session.name);
    expect(ledger.map(({ decision, by }) => `${decision} by ${by}`).sort()).toEqual([
      'approved by grant',
      'denied by mode',
    ]);
  });

  testIf('questions')('a separate model call picks the answer to a question', async () => {
    scenes['"consent" is true.'] = [[{ say: '{"answer": "HTML", "fact": 1, "consent": false}' }]];
    const session = await start([[{ ask: 'Which format?', options: ['Markdown', 'HTML'] }]]);
    await grant(
      session.name,
      '--answer',
      'Markdown',
      '--answer',
      'HTML',
      '--fact',
      'The docs go on a website',
      '--uses',
      '1',
    );
    await expect.poll(() => session.calls().at(-1)?.toolResults.at(-1)).toContain('HTML');
    expect(await world().run('ledger', '--session', session.name)).toMatchObject([
      { by: 'grant', fact: 'The docs go on a website' },
    ]);
  });
}
