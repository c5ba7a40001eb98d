import { join } from 'node:path';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

export const FAKE = [process.execPath, join(ROOT, 'test', 'acp', 'fake-acp.js')];

interface Setup {
  offers?: string[];
  command?: string[];
  /** Follows the agent's own lines in config.toml. */
  config?: string;
  /** The line that says how it comes to ask. */
  asking?: string;
}

/** A world whose config names one ACP agent, `fake`. */
export async function createFakeWorld({
  offers = [],
  command = [...FAKE, ...offers],
  config = '',
  asking = 'asks = true',
}: Setup = {}) {
  const world = await createWorld();
  world.configure(`[agents.fake]\ncommand = ${JSON.stringify(command)}\n${asking}\n${config}`);

  const lines = (file: string) => (world.file(`../${file}`) ?? '').split('\n').filter(Boolean);
  const received = () => lines('received.jsonl').map((line) => JSON.parse(line));
  return {
    ...world,
    play: (act: string, ...flags: string[]) => world.start('a', act, '--agent', 'fake', ...flags),
    replies: () => received().filter(({ method }) => !method),
    paramsOf: (name: string) => received().flatMap(({ method, params }) => (method === name ? [params] : [])),
    passwords: () => lines('password'),
    async texts(kind: string): Promise<string[]> {
      const items: { kind: string; text: string }[] = await world.items('a');
      return items.filter((item) => item.kind === kind).map(({ text }) => text);
    },
  };
}
