import { expect } from 'vitest';
import { KEYS, openDashboard, openReeve } from '../rig/dashboard.ts';
import { createFleet, testWithSshd } from './rig.ts';

const SCENES = {
  Ask: [[{ run: 'echo ran >> runs', because: 'why' }]],
  Write: [[{ say: `Once upon ${'a time '.repeat(5000)}`, wordsPerSecond: 20 }]],
};

testWithSshd(
  'a person approves, steers and interrupts on three hosts, and goes on when one is cut off',
  { timeout: 180_000 },
  async () => {
    const { laptop, hosts } = await createFleet(['ash', 'elm', 'oak'], SCENES);
    const { ash, elm, oak } = hosts;
    await Promise.all([
      ash.start('s', 'Ask', '--agent', 'codex'),
      elm.start('s', 'Write', '--agent', 'codex'),
      oak.start('s', 'Write', '--agent', 'codex'),
    ]);
    const reeve = await openDashboard(laptop);
    await reeve.waitFor(/ash:s wants to run on ash|1 request in ash:s/);
    await reeve.waitFor('1 needs you · 2 working');

    ash.wire.cut({ forGood: true });
    await reeve.waitFor('ash away · 2 working · 1 stale');
    reeve.write(KEYS.tab);
    await reeve.pressUntil('y', () => reeve.screen().includes('ash is away. Try again'));
    reeve.write(KEYS.escape);

    await reeve.select('elm:s');
    await reeve.waitFor('Once upon a time');
    reeve.write(`smake it shorter${KEYS.enter}${KEYS.escape}`);
    await elm.untilModelHears('make it shorter');

    await reeve.select('oak:s');
    await reeve.pressUntil('x', async () => (await oak.record('s')).session.state === 'idle');
    await reeve.waitFor('Interrupted.');

    await reeve.pressUntil('!', () => reeve.screen().includes('paused except on ash'));
    await reeve.waitFor('Paused everywhere but on ash');

    ash.wire.mend();
    await reeve.pressUntil('U', () => !reeve.screen().includes('ash away'));
    expect(ash.file('runs')).toBeNull();
    await reeve.pressUntil(KEYS.tab, () => reeve.screen().includes('y approve'));
    await reeve.pressUntil('y', () => !reeve.screen().includes('wants to run on ash'));
    await expect.poll(() => ash.file('runs')).toBe('ran\n');

    const pane = openReeve(['watch', 'oak:s'], { env: laptop.env, cwd: laptop.project });
    await pane.waitFor('Interrupted.');
    expect(pane.output()).not.toMatch(/removed|elm/);

    const wall = openReeve(['watch', '--wall', 'oak:s', 'elm:s'], { env: laptop.env, cwd: laptop.project });
    for (const words of [/─ \S+ oak:s .*│─ \S+ elm:s /, 'Interrupted.']) await wall.waitFor(words);
  },
);

testWithSshd('A and --always make their grant on the host, and Ctrl+X takes it back there', async () => {
  const { laptop, hosts } = await createFleet(['ash'], { Ask: [[{ run: 'mkdir -p made', because: 'why' }]] });
  const { ash } = hosts;
  await ash.start('s', 'Ask', '--agent', 'codex');
  const reeve = await openDashboard(laptop);
  await reeve.waitFor('ash:s wants to run on ash');
  reeve.write(KEYS.tab);
  await reeve.waitFor('on ash: run mkdir …');
  await reeve.pressUntil('A', async () => (await ash.run('grant', 'ls')).length > 0);
  await ash.untilState('s', 'idle');
  await reeve.pressUntil('\x18', async () => (await ash.run('grant', 'ls')).length === 0);

  await ash.run('send', 's', 'Ask');
  const { id } = await ash.untilRequest('s');
  expect(await laptop.run('approve', `ash:${id}`, '--always')).toMatchObject({
    decision: 'approved',
    grants: [{ id: expect.stringMatching(/^ash:/), cover: { type: 'prefix', command: 'mkdir' } }],
  });
});
