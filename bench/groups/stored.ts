/** Starts `reeve` in a home with few sessions and in one with very many, each a copy of a real one. */
import { randomBytes, randomUUID } from 'node:crypto';
import { REEVE } from '../../test/rig/places.ts';
import type { Figure, Group } from '../figures.ts';
import { interleave, median } from '../rig/samples.ts';
import { timeKey, timeTyping, whenShown } from '../rig/screen.ts';
import { openStage, type Stage } from '../rig/stage.ts';
import { fillStore, saveNotes } from '../rig/stored.ts';

const STARTS_A_RUN = 5;
const ITEMS_EACH = 4;
const KEYS = 10;

export const stored: Group = async (few, runs) => {
  const many = await openStage();
  few.onClose(many.close);
  await storeSessions(few, 50);
  await storeSessions(many, 5000);

  const timesOf = await interleave(runs * STARTS_A_RUN, [few, many], async (stage) => {
    const times = {
      cold: await timeStart(stage),
      warm: await timeStart(stage),
      echoes: await timeEchoes(stage),
    };
    await stage.run(REEVE, 'daemon', 'stop');
    return times;
  });
  function compared(start: 'cold' | 'warm', how: string): Figure[] {
    const typical = (stage: Stage) => median(timesOf(stage).map((times) => times[start]));
    return [
      { name: `Starting with 50 stored sessions, ${how}, ms`, reeve: typical(few) },
      {
        name: `Starting with 5,000 stored sessions, ${how}, ms`,
        reeve: typical(many),
        target: { times: 1.5, of: '50 sessions', base: typical(few) },
      },
    ];
  }
  const echo = (stage: Stage) => median(timesOf(stage).flatMap(({ echoes }) => echoes));
  return [
    ...compared('cold', 'no supervisor running'),
    ...compared('warm', 'supervisor running'),
    { name: 'Key to echo with 50 stored sessions, p50, ms', reeve: echo(few) },
    { name: 'Key to echo with 5,000 stored sessions, p50, ms', reeve: echo(many), target: { atMost: 16 } },
  ];
};

async function storeSessions(stage: Stage, count: number): Promise<void> {
  await stage.addSessions(1);
  stage.source.close();
  await stage.run(REEVE, 'daemon', 'stop');
  fillStore(stage, (store) => {
    for (const { session } of store.records.load()) {
      for (let number = 2; number <= count; number += 1) {
        const id = randomBytes(6).toString('hex');
        store.records.save({ ...session, id, name: `task-${number}`, agentSessionId: randomUUID() }, []);
        saveNotes(store, id, ITEMS_EACH);
      }
    }
  });
}

async function timeEchoes(stage: Stage): Promise<number[]> {
  const pty = stage.openTerminal(process.execPath, [REEVE]);
  await pty.waitFor('▸');
  pty.write('s');
  await pty.waitFor('Ctrl+G editor');
  const echoes = await timeTyping(pty, (keys) => keys < KEYS);
  // Leaves no draft for the next time.
  await timeKey(pty, '\x15', (screen) => !/›\sqz/.test(screen));
  await pty.close();
  return echoes;
}

async function timeStart(stage: Stage): Promise<number> {
  const start = performance.now();
  const pty = stage.openTerminal(process.execPath, [REEVE]);
  const shownAt = await whenShown(pty, (screen) => /▸. task-\d+/.test(screen));
  await pty.close();
  return shownAt - start;
}
