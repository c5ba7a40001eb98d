/** Pages back through a short history and a long one, with the same kind of text in both. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Group } from '../rig/figures.ts';
import { ESC, openDashboard, select } from '../rig/interfaces.ts';
import { interleave, median, percentile } from '../rig/samples.ts';
import { timeKey } from '../rig/screen.ts';
import type { Stage } from '../rig/stage.ts';

const SHORT = 100;
const LONG = 5000;
const PAGES = 200;
/** A held key repeats this often. */
const KEY_GAP_MS = 33;
const PAGE_UP = '\x1b[5~';

export const scrolling: Group = async (stage, runs) => {
  await stage.fillList(2);
  for (const items of [SHORT, LONG]) await addHistory(stage, items);
  const delaysIn = await interleave(runs, [SHORT, LONG], (items) => pageBack(stage, items));
  const [short, long] = [delaysIn(SHORT).flat(), delaysIn(LONG).flat()];
  return [
    { name: `Page up in ${SHORT} items, p50, ms`, reeve: median(short) },
    {
      name: `Page up in ${LONG.toLocaleString('en-US')} items, p50, ms`,
      reeve: median(long),
      target: { times: 1.25, of: `${SHORT} items`, base: median(short) },
    },
    { name: `Page up in ${LONG.toLocaleString('en-US')} items, p99, ms`, reeve: percentile(long, 99) },
  ];
};

async function addHistory(stage: Stage, items: number): Promise<void> {
  const session = await stage.addSession(`history-of-${items}`);
  const acts = Array.from({ length: items }, (_, index) => ({
    say: [
      `Note ${index + 1}: the **token** expires early.\n\n- check \`clock${index}\`\n- run the tests again`,
    ],
  }));
  await stage.source.call('message/send', { session, text: stage.cue([acts]), mode: 'steer' });
  await stage.untilDone(session);
}

/** A page is cheaper the second time, so at the top the transcript is loaded anew. */
async function pageBack(stage: Stage, items: number): Promise<number[]> {
  const pty = await openDashboard(stage, 'task-1');
  const topNote = (screen: string) => Number(/│\W*Note (\d+)/.exec(screen)?.[1]);
  const delays: number[] = [];

  while (delays.length < PAGES) {
    await select(pty, `history-of-${items}`);
    await pty.waitFor(`Note ${items}:`);
    pty.write('\r');
    for (let top = topNote(pty.screen()); top > 1 && delays.length < PAGES; top = topNote(pty.screen())) {
      await sleep(KEY_GAP_MS);
      delays.push(await timeKey(pty, PAGE_UP, (screen) => topNote(screen) < top));
    }
    pty.write(ESC);
    await select(pty, 'task-1');
  }
  await pty.close();
  return delays;
}
