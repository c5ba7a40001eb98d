import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openDashboard } from '../rig/dashboard.ts';
import { createFleet, testWithSshd } from './rig.ts';

testWithSshd(
  'a host’s session is kept going, and its background server is offered and watched there',
  async () => {
    const { laptop, hosts } = await createFleet(['ash'], { 'GOAL: continue': [[{ say: 'GOAL: done' }]] });
    const { ash } = hosts;
    // An offer needs only something in the socket's place.
    mkdirSync(join(ash.env.CODEX_HOME, 'app-server-control'));
    writeFileSync(join(ash.env.CODEX_HOME, 'app-server-control', 'app-server-control.sock'), '');
    await ash.start('s', 'Sweep up', '--agent', 'codex');
    expect(await laptop.run('goal', 'auto', 'ash:s')).toMatchObject({ objective: 'Sweep up' });

    const reeve = await openDashboard(laptop);
    await reeve.waitFor('Goal reported done: Sweep up');
    await reeve.waitFor('T watch your own ash:codex');
    await reeve.pressUntil('T', () => !reeve.screen().includes('T watch your own'));
    expect(await laptop.run('server', '--host', 'ash')).toMatchObject([{ watched: true }]);
    expect(await laptop.run('server')).toEqual([{ agent: 'codex', watched: false, found: false }]);
  },
);
