/** Opens a short session and a very long one in turn. Their items are written straight into the store. */
import { setTimeout as sleep } from 'node:timers/promises';
import { fillStore, saveNotes } from '../../test/rig/stored.ts';
import type { Group } from '../rig/figures.ts';
import { openDashboard } from '../rig/interfaces.ts';
import { interleave, median } from '../rig/samples.ts';
import { timeKey } from '../rig/screen.ts';

const SHORT = { items: 100, there: 'k', back: 'j' };
const LONG = { items: 100_000, there: 'j', back: 'k' };
const OPENINGS_A_RUN = 20;
const KEY_GAP_MS = 200;

export const history: Group = async (stage, runs) => {
  const sessions = await stage.addSessions(3);
  const [short = '', , long = ''] = sessions;
  // Reading an unread one would change the list's order.
  for (const session of sessions) await stage.source.call('session/mark-read', { session });
  fillStore(stage.env, (store) => {
    saveNotes(store, short, SHORT.items);
    saveNotes(store, long, LONG.items);
  });
  const pty = await openDashboard(stage, 'task-2');

  const timesOf = await interleave(runs * OPENINGS_A_RUN, [SHORT, LONG], async ({ items, there, back }) => {
    await sleep(KEY_GAP_MS);
    const ms = await timeKey(pty, there, (screen) => screen.includes(`Note ${items}:`));
    await sleep(KEY_GAP_MS);
    await timeKey(pty, back, (screen) => screen.includes('› Get ready'));
    return ms;
  });
  const base = median(timesOf(SHORT));
  return [
    { name: 'Opening a session of 100 items, ms', reeve: base },
    {
      name: 'Opening a session of 100,000 items, ms',
      reeve: median(timesOf(LONG)),
      target: { times: 1.5, of: '100 items', base },
    },
  ];
};
