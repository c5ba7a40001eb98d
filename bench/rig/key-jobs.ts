/** Everyday jobs, done in the real dashboard by a person whose keys are counted. Each throws unless it got done. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { TIMING } from '../../src/dashboard/core/guard.ts';
import type { Pty } from '../../test/rig/pty.ts';
import { openDashboard } from './interfaces.ts';
import type { Stage } from './stage.ts';

interface Person {
  pty: Pty;
  /** One key, after a look at the screen. Nothing is pressed twice to make up for a key that was ignored. */
  press(key: string): Promise<void>;
  /** Text, which is not counted. */
  write(text: string): void;
}

export interface KeyJob {
  name: string;
  atMost: number;
  /** The session that is selected in the list as the job begins. */
  from: string;
  perform(person: Person, desk: Desk): Promise<void>;
}

export type Desk = Awaited<ReturnType<typeof fillDesk>>;

const LOOK_MS = TIMING.proseMs + 200;
const REPOSITORIES = ['shop', 'blog', 'api'];
const SESSIONS = 15;
const [TAB, ENTER, CTRL_T] = ['\t', '\r', '\x14'];

const LONG = Array.from({ length: 55 }, (_, index) => `- Step ${index + 1} went well`).join('\n');
/** The unread results, by their session's number. They lie far down in the order of creation. */
const RESULTS = new Map([
  [10, { start: 'The cart has a total.', middle: '', end: 'Its tests pass.' }],
  [11, { start: 'I compared two databases.', middle: '', end: 'Which one do you want?' }],
  [12, { start: 'The feed is rewritten.', middle: LONG, end: 'I could not finish the last step.' }],
  [13, { start: 'The links are checked.', middle: '', end: 'None is broken.' }],
  [14, { start: 'The old route is unused.', middle: '', end: 'Shall I remove it?' }],
  [15, { start: 'The fonts are smaller.', middle: '', end: 'The page loads sooner.' }],
]);

/** Fifteen sessions in three repositories, the first of them in a worktree. Six have a result that is unread. */
export async function fillDesk(stage: Stage) {
  const places = REPOSITORIES.map((name) => join(stage.root, name));
  for (const cwd of places) {
    mkdirSync(cwd);
    const git = (...args: string[]) => execa('git', args, { cwd, env: stage.env, extendEnv: false });
    await git('init', '--initial-branch', 'main');
    await git(
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.com',
      'commit',
      '--allow-empty',
      '-m',
      'Begin',
    );
  }
  const ids = new Map<number, string>();
  for (let number = 1; number <= SESSIONS; number += 1) {
    const result = RESULTS.get(number);
    const text = result ? stage.cue([[{ say: Object.values(result).join('\n\n') }]]) : 'Get ready';
    const cwd = places[(number - 1) % places.length] ?? '';
    const params = { agent: 'codex', cwd, name: nameOf(number), worktree: number === 1, settings: {}, text };
    const { id } = await stage.source.call('session/create', params);
    await stage.until(id, ({ session }) => session.state === 'idle' && session.unread);
    if (!result) await stage.source.call('session/mark-read', { session: id });
    ids.set(number, id);
  }
  return { stage, places, idOf: (number: number) => ids.get(number) ?? '' };
}

function nameOf(number: number): string {
  return `task-${String(number).padStart(2, '0')}`;
}

/** Returns how many keys the job took, in a dashboard of its own. */
export async function countKeys(job: KeyJob, desk: Desk): Promise<number> {
  const pty = await openDashboard(desk.stage, job.from);
  let keys = 0;
  async function press(key: string): Promise<void> {
    await sleep(LOOK_MS);
    keys += 1;
    pty.write(key);
  }
  await job.perform({ pty, press, write: pty.write }, desk).finally(() => pty.close());
  return keys;
}

async function send({ pty, press, write }: Person, { stage }: Desk, session: string, text: string) {
  const before = stage.recordOf(session)?.session.lastTurn?.id;
  await pty.waitFor('Type a message');
  write(text);
  await press(ENTER);
  await stage.until(session, (record) => record.session.lastTurn?.id !== before);
}

const backFromBreak: KeyJob = {
  name: 'Keys to read 6 results among 15 sessions, answer 2 and archive 4',
  atMost: 18,
  from: nameOf(1),
  async perform(person, desk) {
    const { pty, press } = person;
    const waiting = new Map(RESULTS);
    await press(TAB);
    while (waiting.size > 0) {
      const bar = new RegExp(` task-(${[...waiting.keys()].join('|')})  (asks you|has a result) `);
      await pty.waitFor(bar);
      const [, number = '', why] = bar.exec(pty.screen()) ?? [];
      const [session, { start = '', end = '' } = {}] = [
        desk.idOf(Number(number)),
        waiting.get(Number(number)),
      ];
      waiting.delete(Number(number));
      await pty.waitFor(`│ ${start}`);
      while (pty.screen().includes('more below')) {
        const page = pty.screen();
        await press(' ');
        await pty.waitUntilGone(page);
      }
      await pty.waitFor(`│ ${end}`);
      if (why === 'asks you') {
        // The agent goes on working, as it would, so that its next result is no part of this job.
        const answer = desk.stage.cue([[{ until: new Promise(() => {}) }]]);
        await press('s');
        await pty.waitFor('Type a message');
        person.write(answer);
        await press(ENTER);
        await desk.stage.until(session, (record) => record.session.turn?.phase === 'running');
      } else {
        await press('A');
        await desk.stage.until(session, (record) => record.session.archived === true);
      }
    }
    await pty.waitFor('Nothing needs you');
  },
};

const startElsewhere: KeyJob = {
  name: 'Keys to start a session in another recent repository',
  atMost: 4,
  from: nameOf(1),
  async perform({ pty, press, write }, { stage, places }) {
    const offer = /(\d) +\S*blog\b/;
    await press('a');
    await pty.waitFor(offer);
    write('Add a sitemap');
    await press(CTRL_T);
    await press(offer.exec(pty.screen())?.[1] ?? '');
    await press(ENTER);
    await pty.waitFor(/│ › Add a sitemap.*│ That is done\./s);
    const started = stage.source.state.overview?.records[SESSIONS]?.session;
    if (started?.cwd !== places[1]) throw new Error(`The session started in ${started?.cwd}.`);
  },
};

const openShell: KeyJob = {
  name: "Keys from the list to a shell in a session's worktree",
  atMost: 1,
  from: nameOf(1),
  async perform({ pty, press, write }, { stage, idOf }) {
    await press('$');
    await pty.waitFor(/A shell in .*\n.*[#$%>]$/m);
    write(`echo "at $PWD."${ENTER}`);
    await pty.waitFor(`at ${stage.recordOf(idOf(1))?.session.worktree?.path}.`);
    write(`exit${ENTER}`);
    await pty.waitFor('Sessions');
  },
};

const threeMessages: KeyJob = {
  name: 'Keys to send three messages in a row',
  atMost: 4,
  from: nameOf(2),
  async perform(person, desk) {
    await person.press('s');
    for (const text of ['Add a footer', 'Make it grey', 'Commit that']) {
      await send(person, desk, desk.idOf(2), text);
      await person.pty.waitFor(`│ › ${text}`);
    }
  },
};

/** In this order, since the later ones leave results of their own. */
export const KEY_JOBS = [backFromBreak, startElsewhere, openShell, threeMessages];
