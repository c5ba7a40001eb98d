/** The real supervisor, git and checkpoints, with the puppet for an agent. The test does what the agent would. */
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { createDirectories } from '../../src/config/paths.ts';
import { systemClock } from '../../src/system/clock.ts';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { realCheckpoints } from '../rig/in-process.ts';
import { startPuppet } from '../rig/puppet.ts';
import '../rig/slow.ts';

export const lines = (changes: Record<number, string> = {}) =>
  Array.from({ length: 20 }, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');

export async function startShop({ isRepository = true } = {}) {
  const home = temporaryDirectory();
  const environment = { PATH: process.env.PATH, HOME: home };
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  const at = (path: string) => ({
    path,
    sh: (command: string) =>
      execaSync('sh', ['-c', command], { cwd: path, env: environment, extendEnv: false }).stdout,
    read: (name: string) => (existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : null),
    write(name: string, content: string) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content);
    },
  });
  const shop = at(join(home, 'my shop'));
  shop.write('a.txt', lines());
  if (isRepository) shop.sh('git init -b main && git add . && git commit -m Start');

  const puppet = await startPuppet({}, { checkpoints: realCheckpoints, clock: systemClock });
  createDirectories(puppet.paths);
  // The clock is the real one, as it is compared with the times of files.
  onTestFinished(async () => {
    for (const runner of puppet.supervisor().runners.awake()) runner.retire();
    await puppet.supervisor().queues.allDone();
  });
  const call = (method: string, params: object) => puppet.handle(method, params, { environment });
  let items = 0;

  async function add(name: string, params = {}) {
    const { id } = await call('session/create', { cwd: shop.path, name, ...params });
    const record = () => puppet.supervisor().runner(id).record;
    await expect.poll(() => record().session.link).toBe('open');
    const place = at(record().session.cwd);
    const ask = (method: string, more = {}) => call(method, { session: id, ...more });
    const emit = (...events) => puppet.emitOn(id, ...events);
    const item = (fields: object) =>
      emit({ type: 'item', item: { subagent: null, status: 'done', ...fields } });

    const session = {
      ...place,
      id,
      record,
      emit,
      call: ask,
      rewind: (more = {}) => ask('rewind/apply', more),
      doubts: async (more = {}) =>
        Object.fromEntries((await ask('rewind/preview', more)).files.map(({ path, doubt }) => [path, doubt])),
      marks: async () => (await ask('turn/list')).map(({ rewound }) => rewound),
      draft: () => puppet.store().drafts.read(id),
      /** Returns the message as the agent got it. */
      async begin(text = 'Work.') {
        const { id: message } = await ask('message/send', { text, mode: 'follow-up' });
        await expect.poll(() => record().session.turn).not.toBeNull();
        await puppet.supervisor().runner(id).effectsDone();
        await emit(STARTED, { type: 'delivered', message });
        return puppet.received.findLast(([method]) => method === 'send')[1];
      },
      async end() {
        await emit(COMPLETED);
        await expect.poll(() => record().session.checkpoints.unclosed).toEqual([]);
      },
      /** `meanwhile` happens while the command runs. */
      async run(text: string, meanwhile = () => {}) {
        const command = {
          kind: 'command',
          id: `c${++items}`,
          text,
          output: '',
          exitCode: 0,
          durationMs: null,
        };
        await item({ ...command, status: 'running' });
        place.sh(text);
        await meanwhile();
        await item(command);
      },
      async edit(path: string, content: string) {
        place.write(path, content);
        const files = [{ path, change: 'update', movedTo: null, diff: '', added: 1, removed: 1 }];
        await item({ kind: 'edit', id: `e${++items}`, text: path, files });
      },
      async turn(text: string, ...commands: string[]) {
        const heard = await session.begin(text);
        for (const command of commands) await session.run(command);
        await session.end();
        return heard;
      },
      /** Writes a file, clearly later than all that the agent has done. */
      async saveLater(path: string, content: string) {
        const since = puppet.clock.now();
        const save = () => {
          place.write(path, content);
          return statSync(join(place.path, path)).ctimeMs;
        };
        await expect.poll(save).toBeGreaterThan(since + 50);
      },
    };
    return session;
  }

  return { shop, puppet, add };
}
