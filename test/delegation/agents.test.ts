/** Real agents delegate to each other. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import type { Act, Scene } from '../../src/demo/model/script.ts';
import { variablesOf } from '../../src/system/process-table.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld, gate, type World } from '../rig/world.ts';

const [, ACP_AGENT] = /```toml\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs', 'acp.md'), 'utf8')) ?? [];

const delegate = (input: object): Act => ({ server: 'reeve', mcp: 'delegate', input });

async function inRepository(scenes: Record<string, Scene>) {
  const world = await createWorld(scenes);
  world.configure(ACP_AGENT);
  await world.git('init', '-b', 'main');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  return world;
}

/** The calls of the model in the conversation that began with this message. */
function callsOf(world: World, opening: string) {
  return world.calls.filter(({ purpose, messages }) => purpose === 'turn' && messages[0]?.includes(opening));
}

/** Files come and go meanwhile, which grep puts up with. */
async function filesWith(text: string, folder: string): Promise<string> {
  return (await execa('grep', ['-rlsF', '-f', '-', folder], { input: text, reject: false })).stdout;
}

test.each([
  { parent: 'codex', child: 'claude', flags: ['--approvals', 'granted'] },
  { parent: 'claude', child: 'opencode', flags: ['--approvals', 'ask'] },
  { parent: 'opencode', child: 'codex', flags: ['--approvals', 'granted'] },
  { parent: 'oc', child: 'codex', flags: ['--approvals', 'ask'] },
])(
  '$parent delegates to $child unasked, and gets the work in its worktree',
  async ({ parent, child, flags }) => {
    const world = await inRepository({
      'Have a cart made': [
        [delegate({ id: 'cart', agent: child, prompt: 'Add a cart' })],
        [{ say: 'Handed over.' }],
      ],
      'Add a cart': [[{ create: 'cart.txt', content: 'a cart' }], [{ say: 'The cart has four wheels.' }]],
    });
    await world.start(
      'lead',
      'Have a cart made',
      '--agent',
      parent,
      '--worktree',
      '--delegate',
      '2',
      ...flags,
    );
    await expect
      .poll(() => callsOf(world, 'Have a cart made')[1]?.toolResults.join())
      .toContain('Delegated. cart');
    expect(callsOf(world, 'Have a cart made')[0].body).toContain('Do not wait, sleep or poll');
    expect(await world.items('lead')).toContainEqual(
      expect.objectContaining({ title: `Delegate cart to ${child}: Add a cart` }),
    );

    const servers = world.processes().filter(({ command }) => command.includes('main-delegation-tools'));
    const proof = String(variablesOf(servers[0].pid).REEVE_PROOF);
    expect(proof).toMatch(/^\w{64}$/);
    expect(world.processes().filter(({ command }) => command.includes(proof))).toEqual([]);

    await expect
      .poll(() => callsOf(world, 'Have a cart made').at(-1)?.messages.at(-1))
      .toContain('The cart has four wheels.');
    const { session } = await world.record('lead');
    expect(readFileSync(join(session.cwd, 'cart.txt'), 'utf8')).toBe('a cart\n');
    expect((await world.git('log', '--format=%s', 'main')).stdout).toBe('Begin');
    expect(world.file('cart.txt')).toBeNull();

    const offers = (opening: string) =>
      new Set(callsOf(world, opening).map(({ body }) => body.includes('cancel_child')));
    expect(offers('Add a cart')).toEqual(new Set([false]));
    // Only these two carry several sessions on one server.
    if (parent === 'codex' || parent === 'opencode') {
      await world.start('other', 'Say hello', '--agent', parent, ...flags);
      await world.run('wait', 'other');
      expect(offers('Say hello')).toEqual(new Set([false]));
    }
    expect(world.calls.filter(({ body }) => body.includes(proof))).toEqual([]);
    expect(await filesWith('four wheels', world.root)).toContain('reeve.db');
    expect(await filesWith(proof, world.root)).toBe('');
  },
);

test('five results that arrive while the parent is busy each reach its model once', async () => {
  const parts = ['a', 'b', 'c', 'd', 'e'];
  const busy = gate();
  const world = await inRepository({
    'Share it out': [
      parts.map((part) => delegate({ id: part, agent: 'codex', prompt: `Write part ${part}` })),
      [{ until: busy.until }, { say: 'My own part is done.' }],
    ],
    ...Object.fromEntries(
      parts.map((part) => [
        `Write part ${part}`,
        [[{ create: `${part}.txt`, content: part }], [{ say: `Part ${part} is written.` }]],
      ]),
    ),
  });
  await world.start('lead', 'Share it out', '--agent', 'claude', '--worktree', '--delegate', '3');
  const queued = async () =>
    (await world.record('lead')).outbox.filter(({ delivery }) => delivery === 'queued');
  await expect.poll(queued, { timeout: 180_000 }).toHaveLength(5);
  expect(callsOf(world, 'Share it out')).toHaveLength(2);

  busy.open();
  await expect.poll(async () => (await world.record('lead')).outbox).toEqual([]);
  await world.run('wait', 'lead');
  const { body } = callsOf(world, 'Share it out').slice(-1)[0];
  expect(body).toContain('My own part is done.');
  expect(parts.map((part) => body.split(`Part ${part} is written.`).length - 1)).toEqual([1, 1, 1, 1, 1]);
  const { cwd } = (await world.record('lead')).session;
  expect(readdirSync(cwd)).toEqual(expect.arrayContaining(parts.map((part) => `${part}.txt`)));
});
