/** One agent in one world, for scenarios that are the same for every agent. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFailed, test } from 'vitest';
import { createRegistry } from '../../src/agents/registry/registry.ts';
import type { Scene } from '../../src/demo/model/script.ts';
import type { Capabilities } from '../../src/model/capabilities.ts';
import { ACP, ACP_CONFIG } from '../rig/acp.ts';
import { cleanUpAfterAll, type Defer } from '../rig/clean-up.ts';
import { createLivedInWorld } from '../rig/lived-in/lived-in.ts';
import { createWorld, type World } from '../rig/world.ts';

export type Stage = ReturnType<typeof createStage>;

/** One with a shared server, and one with a process for each session. */
const QUICK_TO_START = ['codex', 'claude'];

function testWhere(applies: boolean) {
  return (name: string, scenario: () => Promise<void>): void => {
    if (applies) test(name, scenario);
  };
}

async function createEmptyWorld(scenes: Record<string, Scene>, defer: Defer) {
  const world = await createWorld(scenes, defer);
  writeFileSync(join(world.project, 'README.md'), 'A project.\n');
  await world.git('init');
  await world.git('add', '.');
  await world.git('commit', '--message', 'Start');
  return world;
}

/** The scenarios of a stage run in order and share a supervisor, as some agents take seconds to start. */
export function createStage(agent: string, furnishing: 'empty' | 'lived-in') {
  const { capabilities } = createRegistry({})({ acp: ACP }).find(({ name }) => name === agent);
  const scenes: Record<string, Scene> = {};
  const defer = cleanUpAfterAll();
  let world: World;
  let sessions = 0;
  let previous: string | undefined;

  beforeAll(async () => {
    world = await (furnishing === 'empty' ? createEmptyWorld : createLivedInWorld)(scenes, defer);
    world.configure(ACP_CONFIG);
    if (furnishing === 'empty') return;
    previous = (await world.run('new', '--name', 'trusting', '--agent', agent)).id;
    const [question] = await world.run('inbox');
    await world.run('approve', question.id);
    await world.run('wait', 'trusting');
  });

  function withoutOpeningWarnings(items) {
    return furnishing === 'empty' ? items : items.filter(({ id }) => !id.startsWith('warning:'));
  }

  /** A scenario that hangs says nothing by itself. */
  async function printState(name: string) {
    const [record, { lines }] = await Promise.all([world.record(name), world.run('daemon', 'logs')]);
    console.error(JSON.stringify({ record, items: await world.items(name), log: lines.slice(-20) }, null, 1));
  }

  /** Starts a session whose first message plays the scene. */
  async function start(scene: Scene, ...flags: string[]) {
    const name = `s${++sessions}`;
    const opening = `Task ${name}.`;
    scenes[opening] = scene;
    onTestFailed(() => printState(name).catch(console.error));
    const { id } = await world.start(name, opening, '--agent', agent, ...flags);
    // Only now, so that a shared server stays up from one scenario to the next.
    if (previous) await world.call('session/remove', { session: previous });
    previous = id;
    const calls = () => world.calls.filter(({ messages }) => messages[0] === opening);
    return {
      id,
      name,
      opening,
      calls,
      run: (command: string, ...args: string[]) => world.run(command, name, ...args),
      record: () => world.record(name),
      request: () => world.untilRequest(name),
      /** Without the warnings that a lived-in world gives every session at its start. */
      items: async () => withoutOpeningWarnings(await world.items(name)),
      deliveries: () => world.deliveries(name),
      /** Everything that the model had been given by its latest call. */
      input: () => calls().at(-1)?.body ?? '',
      untilCalled: (times = 1) => expect.poll(() => calls().length).toBeGreaterThanOrEqual(times),
    };
  }

  return {
    agent,
    capabilities,
    scenes,
    start,
    world: () => world,
    /** A scenario that needs one of these capabilities does not exist for an agent that declares none of them. */
    testIf: (...anyOf: (keyof Capabilities)[]) => testWhere(anyOf.some((name) => capabilities[name])),
    /** For a scenario whose subject is the supervisor, and which asks of the agent only what others prove. */
    testOfSupervisor: testWhere(QUICK_TO_START.includes(agent)),
  };
}
