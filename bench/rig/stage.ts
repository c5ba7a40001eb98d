/** A throw-away home with a scripted model, the pinned agents, and a supervisor that has a full list. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { LiveSource } from '../../src/api/live-source.ts';
import { localRoute } from '../../src/api/route.ts';
import { playScenes, type Scene } from '../../src/demo/model/script.ts';
import { startScriptedModel } from '../../src/demo/model/server.ts';
import { createOfflineHome } from '../../src/demo/offline-home.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import type { Settings } from '../../src/model/session.ts';
import { stopSupervisor } from '../../src/supervisor/stop.ts';
import { PATH_WITH_AGENTS } from '../../test/rig/pinned-agents.ts';
import { REEVE } from '../../test/rig/places.ts';
import { openPty, type Pty } from '../../test/rig/pty.ts';

export type Stage = Awaited<ReturnType<typeof openStage>>;

const SESSIONS = 30;
const WINDOW = { columns: 160, rows: 48 };
const WAIT_MS = 60_000;

export async function openStage() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'reeve-bench-')));
  const project = join(root, 'project');
  mkdirSync(project);

  const scenes = new Map<string, Scene>();
  const model = await startScriptedModel(
    playScenes({
      sceneFor: (message) => scenes.get(message.trim()),
      improvise: () => [{ say: 'That is done.' }],
    }),
  );
  const env = createOfflineHome({ root, modelUrl: model.url, path: PATH_WITH_AGENTS });
  const run = (...args: string[]) => execa(process.execPath, args, { cwd: project, env, extendEnv: false });
  await run(REEVE, 'daemon', 'start');
  const source = new LiveSource(localRoute(env));
  await source.ready();
  const cleanUps: (() => Promise<unknown>)[] = [];

  const recordOf = (id: string) => source.state.overview?.records.find(({ session }) => session.id === id);

  /** Resolves with the time at which the supervisor reported it. */
  function until(id: string, holds: (record: SessionRecord) => boolean): Promise<number> {
    return new Promise((resolve, reject) => {
      const giveUp = () =>
        reject(new Error(`Timed out waiting for ${holds} on ${JSON.stringify(recordOf(id))}`));
      const timer = setTimeout(giveUp, WAIT_MS).unref();
      const unsubscribe = source.subscribe(check);
      function check(): void {
        const record = recordOf(id);
        if (!record || !holds(record)) return;
        clearTimeout(timer);
        unsubscribe();
        resolve(performance.now());
      }
      check();
    });
  }

  /** Resolves once a session is idle, with no message left to deliver. */
  const untilDone = (id: string) =>
    until(id, ({ session, outbox }) => session.state === 'idle' && outbox.length === 0);

  /** A session that has had one short turn. */
  async function addSession(name: string, settings: Settings = {}, agent = 'codex'): Promise<string> {
    const params = { agent, cwd: project, name, settings, text: 'Get ready' };
    const { id } = await source.call('session/create', params);
    await untilDone(id);
    return id;
  }

  async function addSessions(count: number): Promise<string[]> {
    const ids = [];
    for (let number = 1; number <= count; number += 1) ids.push(await addSession(`task-${number}`));
    return ids;
  }

  return {
    root,
    project,
    env,
    source,
    supervisorPid: (await source.call('hello', { version: '' })).pid,
    /** Runs Node with these arguments, to its end. */
    run,
    configure: (toml: string) => writeFileSync(join(env.REEVE_HOME, 'config.toml'), toml),
    recordOf,
    until,
    untilDone,
    addSession,
    addSessions,
    /** Adds idle sessions until the list lacks only this many. */
    fillList: (room: number) => addSessions(SESSIONS - room),
    /** Returns the message that makes the model play the scene. */
    cue(scene: Scene): string {
      const message = `Play scene ${scenes.size + 1}`;
      scenes.set(message, scene);
      return message;
    },
    openTerminal(command: string, args: string[]): Pty {
      const pty = openPty(command, args, { env, cwd: project, ...WINDOW });
      cleanUps.push(() => pty.close());
      return pty;
    },
    onClose: (cleanUp: () => Promise<unknown>) => cleanUps.push(cleanUp),
    async close(): Promise<void> {
      for (const cleanUp of cleanUps.toReversed()) await cleanUp();
      source.close();
      await stopSupervisor(env);
      await model.close();
      rmSync(root, { recursive: true, force: true });
    },
  };
}
