/** The real supervisor and store in this process, over an agent and a clock that the test moves by hand. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { AgentEvent, OpenOptions } from '../../src/agents/contract.ts';
import { unavailableAgent } from '../../src/agents/unavailable.ts';
import { METHODS, type Method } from '../../src/api/methods.ts';
import type { Caller } from '../../src/api/server.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import type { Capabilities } from '../../src/model/capabilities.ts';
import { openStore } from '../../src/store/store.ts';
import { createHandlers } from '../../src/supervisor/handlers.ts';
import { type Shutdown, shutDown } from '../../src/supervisor/restart/shut-down.ts';
import { type NewMessage, queueMessage } from '../../src/supervisor/step/outbox.ts';
import { OPENED } from './agent-events.ts';
import { temporaryDirectory } from './clean-up.ts';
import { supervisorIn } from './in-process.ts';

export function manualClock() {
  let now = 0;
  const timers = new Set<{ at: number; callback: () => void }>();
  return {
    now: () => now,
    after(milliseconds: number, callback: () => void) {
      const timer = { at: now + milliseconds, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    advance(milliseconds: number) {
      const end = now + milliseconds;
      for (;;) {
        const [next] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
        if (!next) break;
        timers.delete(next);
        now = next.at;
        next.callback();
      }
      now = end;
    },
  };
}

/** `checkpoints` makes them from the paths, as `realCheckpoints` does. Without it, none are taken. */
export async function startPuppet(
  capabilities: Partial<Capabilities> = {},
  {
    config = '',
    environment = undefined,
    checkpoints = undefined,
    clock = manualClock(),
    freeMemory = undefined,
    ...params
  } = {},
) {
  const cwd = temporaryDirectory();
  const paths = resolvePaths({ REEVE_HOME: cwd });
  writeFileSync(paths.config, config);
  /** Every call that reached the agent, as `[method, ...arguments]`. */
  const received: unknown[][] = [];
  let emit = (_: AgentEvent) => {};
  let emitOnLatest = emit;
  let whileOpening = (_id: string): AgentEvent[] => [OPENED];
  /** By the id of the session or the side call. */
  const listeners = new Map<string, (event: AgentEvent) => void>();
  const opens: OpenOptions[] = [];
  const untrusted: string[] = [];
  const alerts: string[] = [];
  let ids = 0;

  function boot(own = {}, file = 'store.db') {
    let isAlive = true;
    const recorder =
      (method: string) =>
      async (...args: unknown[]) => {
        if (!isAlive) await new Promise(() => {});
        received.push([method, ...args.map((arg) => arg.text ?? arg)]);
      };
    const methods = [
      'send',
      'steer',
      'interrupt',
      'compact',
      'answer',
      'close',
      'configure',
      'stopBackground',
    ];
    const agent = {
      name: 'puppet',
      capabilities: {
        ...unavailableAgent('', '').capabilities,
        enforcement: 'sandbox',
        steer: true,
        compact: true,
        plan: true,
        ...capabilities,
      },
      options: ['model', 'instructions', 'forbidTools', 'mcp'],
      homeVariables: [],
      loginVariables: /^PUPPET_KEY$/,
      locate: () => 'puppet',
      untrustedSettings: () => untrusted,
      settingsPaths: (directory) => [{ path: join(directory, '.puppet') }],
      async open(options, listener) {
        opens.push(options);
        listeners.set(options.session, listener);
        emitOnLatest = listener;
        if (options.session === opens[0].session) emit = listener;
        for (const event of whileOpening(options.session)) listener(event);
        return Object.fromEntries(methods.map((method) => [method, recorder(method)]));
      },
    };
    const store = openStore(join(cwd, file));
    const log = (text: string) => {
      throw new Error(text);
    };
    const supervisor = supervisorIn(paths, [agent], {
      store,
      checkpoints: checkpoints?.(paths),
      scratch: cwd,
      environment: own,
      clock: {
        ...clock,
        after: (milliseconds, callback) => clock.after(milliseconds, () => isAlive && callback()),
      },
      log,
      freeMemory,
      alert: ({ event }) => alerts.push(event),
      newId: () => `id${++ids}`,
    });
    supervisor.recover();
    return {
      store,
      supervisor,
      handlers: createHandlers(supervisor, (how) => shutDown(supervisor, how)),
      die() {
        isAlive = false;
        for (const runner of supervisor.runners.awake()) runner.retire();
        store.close();
      },
    };
  }

  let life = boot();
  const { id: session } = await life.handlers['session/create']({ cwd, ...params }, { environment });
  await setImmediate();

  /** Commits a call, and returns before any of its effects has run. */
  const commit = (method: string, params = {}) => life.handlers[method]({ session, ...params }, {});

  return {
    cwd,
    clock,
    received,
    alerts,
    opens,
    /** What the agent says it would load from the directory. */
    untrusted,
    paths,
    overview: () => life.supervisor.overview(),
    session,
    commit,
    store: () => life.store,
    supervisor: () => life.supervisor,
    record: () => life.supervisor.runner(session).record,
    items: () => life.supervisor.transcripts.page({ session, subagent: null }).items,
    async call(method: string, params = {}) {
      const result = await commit(method, params);
      await setImmediate();
      return result;
    },
    /** A call from a client with these variables, which the server passes on as the table of methods says. */
    async callFrom(client: Pick<Caller, 'environment' | 'isResident'>, method: Method, params = {}) {
      const caller = { ...client, environmentUse: METHODS[method].environment };
      const result = await life.handlers[method]({ session, ...params }, caller);
      await setImmediate();
      return result;
    },
    /** Kills the supervisor, and has a client with these variables start the next. */
    async restartFrom(own: Record<string, string>) {
      life.die();
      life = boot(own);
      await setImmediate();
    },
    /** Ends the supervisor in order, and starts the next. */
    async shutDown(how: Shutdown) {
      await shutDown(life.supervisor, how);
      life.die();
      life = boot();
      await setImmediate();
    },
    /** Kills the supervisor, and starts the next on a store that `replace` puts at this path. */
    async restartOn(replace: (path: string) => void) {
      life.die();
      replace(join(cwd, 'other.db'));
      // Its rows have ids like ours.
      ids += 1000;
      life = boot({}, 'other.db');
      await setImmediate();
    },
    /** Queues a message with fields that no client's call can give it. */
    async queue(message: NewMessage) {
      life.supervisor.runner(session).apply((step) => queueMessage(step, message));
      await setImmediate();
    },
    /** A call that is about no session. */
    async handle(method: string, params: object, caller = {}) {
      const result = await life.handlers[method](params, caller);
      await setImmediate();
      return result;
    },
    /** What the agent says as each further connection opens. */
    openWith(...events: AgentEvent[]) {
      whileOpening = () => events;
    },
    /** The same, by the id of the session or the side call. */
    openEachWith(eventsFor: typeof whileOpening) {
      whileOpening = eventsFor;
    },
    async emitOnLatest(...events: AgentEvent[]) {
      for (const event of events) emitOnLatest(event);
      await setImmediate();
    },
    async emitOn(id: string, ...events: AgentEvent[]) {
      for (const event of events) listeners.get(id)(event);
      await setImmediate();
    },
    async emit(...events: AgentEvent[]) {
      for (const event of events) emit(event);
      await setImmediate();
    },
    /** Kills the supervisor where it stands. The agent tells the next one these events as it opens. */
    async crash(...events: AgentEvent[]) {
      life.die();
      whileOpening = () => events;
      life = boot();
      await setImmediate();
    },
  };
}
