/** A person reads and approves three requests from three sessions. Every key that it takes is counted. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Act } from '../../src/demo/model/script.ts';
import type { Group } from '../rig/figures.ts';
import { openDashboard } from '../rig/interfaces.ts';

const READING_MS = 1000;
const MOST_KEYS = 30;

const LONG_COMMAND = `echo ${'argument '.repeat(26)}`.padEnd(247, 'x').concat(' > second.txt');
const DIFF = Array.from({ length: 24 }, (_, index) => `export const line${index + 1} = true;`);

const REQUESTS: { act: Act; content: string[]; makes: string }[] = [
  { act: { run: 'touch first.txt', because: 'Needed' }, content: ['touch first.txt'], makes: 'first.txt' },
  { act: { run: LONG_COMMAND, because: 'Needed' }, content: [LONG_COMMAND], makes: 'second.txt' },
  { act: { create: 'third.ts', content: DIFF.join('\n') }, content: DIFF, makes: 'third.ts' },
];

export const requests: Group = async (stage) => {
  await stage.fillList(REQUESTS.length);
  const waiting = [];
  for (const [index, request] of REQUESTS.entries()) {
    const session = await stage.addSession(`asker-${index + 1}`, { access: 'read-only' });
    await stage.source.call('message/send', { session, text: stage.cue([[request.act]]), mode: 'steer' });
    await stage.until(session, (record) => record.requests.length > 0);
    waiting.push({ session, ...request });
  }

  const pty = await openDashboard(stage, 'task-1');
  let keys = 0;
  async function press(key: string): Promise<void> {
    keys += 1;
    if (keys > MOST_KEYS)
      throw new Error(`The requests cannot be answered. The screen shows:\n${pty.screen()}`);
    pty.write(key);
    await sleep(READING_MS);
  }
  const unwrapped = (text: string) => text.replace(/\s/g, '');
  const isShown = (text: string) => unwrapped(pty.screen()).includes(unwrapped(text));
  const isOpen = (id: string) =>
    stage.source.state.overview?.records.some(
      ({ session, requests }) => session.id === id && requests.length > 0,
    );

  await press('\t');
  for (const { session, content, makes } of waiting) {
    while (!content.every(isShown)) await press('\r');
    while (isOpen(session)) await press('y');
    await stage.untilDone(session);
    if (!existsSync(join(stage.project, makes))) throw new Error(`Approving did not make ${makes}.`);
  }
  return [{ name: 'Keys to read and approve three requests', reeve: keys, target: { atMost: 4 } }];
};
