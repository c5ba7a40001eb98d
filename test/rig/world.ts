/** A throw-away home with the pinned agents and a scripted model in it, and the built `reeve` to drive them. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { ApiConnection } from '../../src/api/connection.ts';
import type { Method, Params } from '../../src/api/methods.ts';
import { type ModelCall, playScenes, type Scene } from '../../src/demo/model/script.ts';
import { startScriptedModel } from '../../src/demo/model/server.ts';
import { createOfflineHome } from '../../src/demo/offline-home.ts';
import { stopSupervisor } from '../../src/supervisor/stop.ts';
import { findProcess, hasVariable, listProcesses } from '../../src/system/process-table.ts';
import { type Defer, temporaryDirectory } from './clean-up.ts';
import { PATH_WITH_AGENTS, SHARED_BY_AGENTS } from './pinned-agents.ts';
import { REEVE } from './places.ts';
import { canRunWarm, runWarm } from './warm-commands.ts';

type Reply = Extract<Scene[number], unknown[]>;

export type World = Awaited<ReturnType<typeof createWorld>>;

/** Holds a model's reply open until the test lets it go on. */
export function gate() {
  let open = () => {};
  const until = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { until, open };
}

export const FOREVER = { until: new Promise(() => {}) };

const LOOK_MS = 80;

/** OpenCode runs on Bun, which otherwise spends a fifth of each start on optimizing for a long life. */
const SHORT_LIVED = {
  BUN_JSC_useFTLJIT: '0',
  BUN_JSC_thresholdForOptimizeAfterWarmUp: '10000',
  BUN_JSC_thresholdForOptimizeSoon: '10000',
};

/** Each scene starts when the model gets a message that ends with its name. Anything else gets "OK". */
export async function createWorld(scenes: Record<string, Scene> = {}, defer: Defer = onTestFinished) {
  const root = temporaryDirectory(defer);
  const project = join(root, 'project');
  mkdirSync(project);

  const calls: ModelCall[] = [];
  const play = playScenes({
    sceneFor: (message) => Object.entries(scenes).find(([name]) => message.endsWith(name))?.[1],
    improvise: () => world.improvise(),
  });
  const model = await startScriptedModel((asked) => {
    calls.push(asked);
    return asked.purpose === 'compaction' && world.compaction ? { acts: world.compaction } : play(asked);
  });
  const env: Record<string, string> = {
    ...createOfflineHome({ root, modelUrl: model.url, path: PATH_WITH_AGENTS }),
    ...SHORT_LIVED,
    ...SHARED_BY_AGENTS,
  };

  function reeve(
    args: string[],
    options: { env?: NodeJS.ProcessEnv; input?: string; launcher?: string } = {},
  ) {
    const settings = { cwd: project, extendEnv: false, reject: false, input: options.input ?? '' };
    return execa(process.execPath, [options.launcher ?? REEVE, ...args], {
      ...settings,
      env: { ...env, ...options.env },
    });
  }

  /** Runs a command that must succeed, and returns its JSON. */
  async function run(...args: string[]) {
    const command = { args: [...args, '--json'], env: { ...env }, cwd: project };
    const { stdout, stderr, exitCode } = await (canRunWarm(command) ? runWarm(command) : reeve(command.args));
    expect(exitCode, `reeve ${args.join(' ')}: ${stderr}${stdout}`).toBe(0);
    return JSON.parse(stdout);
  }

  async function connect() {
    const connection = await ApiConnection.open(env);
    if (!connection) throw new Error('No supervisor is running.');
    return connection;
  }

  /** Asks the API directly, which is quicker to poll than a command. */
  async function call<M extends Method>(method: M, params: Params<M>) {
    const connection = await connect();
    return connection.call(method, params).finally(() => connection.close());
  }

  let lookedAt = 0;
  /** A poll that looked as often as it can would take a third of a core from what it waits for. */
  async function record(name: string) {
    await sleep(Math.max(0, lookedAt + LOOK_MS - performance.now()));
    lookedAt = performance.now();
    const { records } = await call('overview/read', {});
    const found = records.find(({ session }) => session.name === name);
    if (!found) throw new Error(`No session is named ${name}.`);
    return found;
  }

  const world = {
    root,
    project,
    env,
    model,
    calls,
    /** The reply to what starts no scene. */
    improvise: (): Reply => [{ say: 'OK' }],
    /** Replaces the model's reply to a compaction. */
    compaction: undefined as Reply | undefined,
    reeve,
    run,
    connect,
    call,
    record,
    start: (name: string, text: string, ...flags: string[]) => run('new', text, '--name', name, ...flags),
    async untilState(name: string, state: string) {
      await expect.poll(async () => (await record(name)).session).toMatchObject({ state });
    },
    async untilRequest(name: string) {
      await expect.poll(async () => (await record(name)).requests).not.toEqual([]);
      const { session } = await record(name);
      return (await run('inbox')).find((request: { session: string }) => request.session === session.id);
    },
    async untilModelHears(text: string) {
      await expect.poll(() => calls.flatMap(({ messages }) => messages).join('\n')).toContain(text);
    },
    /** What the model had been told by its latest call. */
    heard: () => calls.at(-1)?.messages,
    items: async (name: string) => (await run('show', name)).items,
    async deliveries(name: string) {
      const { messages } = await run('show', name);
      return Object.fromEntries(
        messages.map(({ text, delivery }: Record<string, string>) => [text, delivery]),
      );
    },
    file: (name: string) =>
      existsSync(join(project, name)) ? readFileSync(join(project, name), 'utf8') : null,
    /** Every process that runs in this home, with its command line. */
    processes: () => processesWith(`HOME=${root}`),
    configure(toml: string) {
      mkdirSync(env.REEVE_HOME, { recursive: true });
      writeFileSync(join(env.REEVE_HOME, 'config.toml'), toml);
    },
    git: (...args: string[]) =>
      execa('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
        cwd: project,
        env,
        extendEnv: false,
      }),
    async killSupervisor() {
      const { pid } = await run('daemon', 'status');
      await kill(pid);
    },
    /** Kills the agents' own processes, and leaves what they had started. */
    async killAgents() {
      const agents = world
        .processes()
        .filter(({ command }) => /app-server|stream-json|opencode\S* (serve|acp)| --acp /.test(command));
      for (const { pid } of agents) await kill(pid);
    },
  };

  defer(async () => {
    await stopSupervisor(env);
    await model.close();
  });
  return world;
}

export function processesWith(assignment: string) {
  return listProcesses()
    .filter(({ pid }) => hasVariable(pid, assignment))
    .flatMap(({ pid }) => {
      try {
        return [{ pid, command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') }];
      } catch {
        return [];
      }
    });
}

async function kill(pid: number) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It went down with its parent.
  }
  await expect.poll(() => findProcess(pid)).toBeUndefined();
}
