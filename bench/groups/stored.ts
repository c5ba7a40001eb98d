/** Starts `reeve` in a home with few sessions and in one with very many, each a copy of a real one. */
import { REEVE } from '../../test/rig/places.ts';
import type { Pty } from '../../test/rig/pty.ts';
import { fillStore, recordsIn, saveCopy, saveNotes } from '../../test/rig/stored.ts';
import type { Figure, Group } from '../rig/figures.ts';
import { interleave, median } from '../rig/samples.ts';
import { timeKey, timeTyping, whenShown } from '../rig/screen.ts';
import { openStage, type Stage } from '../rig/stage.ts';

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
    const typical = (stage: Stage) => median(timesOf(stage).map((times) => times[start].firstFrame));
    return [
      { name: `Starting with 50 stored sessions, ${how}, ms`, reeve: typical(few) },
      {
        name: `Starting with 5,000 stored sessions, ${how}, ms`,
        reeve: typical(many),
        target: { times: 1.5, of: '50 sessions', base: typical(few) },
      },
      {
        name: `Until all 5,000 are listed, ${how}, ms`,
        reeve: median(timesOf(many).map((times) => times[start].wholeList)),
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
  fillStore(stage.env, (store) => {
    for (const { session } of recordsIn(store)) {
      for (let number = 2; number <= count; number += 1) {
        saveNotes(store, saveCopy(store, session, number), ITEMS_EACH);
      }
    }
  });
}

async function timeEchoes(stage: Stage): Promise<number[]> {
  const pty = stage.openTerminal(process.execPath, [REEVE]);
  await pty.waitFor('▸');
  await whenListed(pty);
  pty.write('s');
  await pty.waitFor('Ctrl+G editor');
  const echoes = await timeTyping(pty, (keys) => keys < KEYS);
  // Leaves no draft for the next time.
  await timeKey(pty, '\x15', (screen) => !/›\sqz/.test(screen));
  await pty.close();
  return echoes;
}

/** The time at which the last page of the list was shown, if one was still to come. */
async function whenListed(pty: Pty): Promise<number | undefined> {
  const isListed = (screen: string) => !/loading \d+ more/.test(screen);
  return isListed(pty.screen()) ? undefined : whenShown(pty, isListed);
}

async function timeStart(stage: Stage) {
  const start = performance.now();
  const pty = stage.openTerminal(process.execPath, [REEVE]);
  const shownAt = await whenShown(pty, (screen) => /▸. task-\d+/.test(screen));
  const listedAt = (await whenListed(pty)) ?? shownAt;
  await pty.close();
  return { firstFrame: shownAt - start, wholeList: listedAt - start };
}
