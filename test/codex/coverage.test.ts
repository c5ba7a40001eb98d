import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BY_NAME } from '../../src/agents/codex/failures.ts';
import { READ_NOTIFICATIONS, ThreadItem } from '../../src/agents/codex/protocol.ts';
import { REQUESTS } from '../../src/agents/codex/requests.ts';
import { PLAIN_ITEMS, TOOLS_SHOWN_BY, UNSHOWN } from '../../src/agents/codex/unshown.ts';
import { MCP_SERVERS } from '../rig/lived-in/furniture.ts';
import { outside } from '../rig/outside.ts';
import { addConfig, createCodexWorld } from './rig.ts';

const unshown = (list: keyof typeof UNSHOWN): string[] => UNSHOWN[list].flatMap(({ names }) => names);
const READ_ITEMS = ThreadItem.options.flatMap(({ shape }) => [...shape.type.values]);
const SHOWN_ITEMS = [...READ_ITEMS.filter((type) => !unshown('items').includes(type)), ...PLAIN_ITEMS];

/** A name that is missing, stale, or in both lists fails. */
function expectCovered(offered: string[], handled: unknown[], list: keyof typeof UNSHOWN) {
  expect.soft([...handled, ...unshown(list)].sort(), list).toEqual([...new Set(offered)].sort());
}

test("each notification, request, item and error in the pinned Codex's schema is handled, or has a reason", async () => {
  const world = await createCodexWorld();
  await outside(world, 'codex', ['app-server', 'generate-json-schema', '--experimental', '--out', 'schema']);
  const schema = (name) => JSON.parse(readFileSync(join(world.project, 'schema', `${name}.json`), 'utf8'));
  const variants = (union) => union.oneOf ?? union.anyOf;
  const tags = (union, tag) => variants(union).flatMap(({ properties }) => properties[tag].enum);
  const { definitions } = schema('ServerNotification');

  expectCovered(tags(schema('ServerNotification'), 'method'), [...READ_NOTIFICATIONS], 'notifications');
  expectCovered(tags(schema('ServerRequest'), 'method'), [...REQUESTS.keys()], 'requests');
  expectCovered(tags(definitions.ThreadItem, 'type'), SHOWN_ITEMS, 'items');
  // One that carries an HTTP status is judged by that.
  const errors = variants(definitions.CodexErrorInfo)
    .filter((variant) => !JSON.stringify(variant.properties ?? {}).includes('httpStatusCode'))
    .flatMap((variant) => variant.enum ?? Object.keys(variant.properties ?? {}));
  expectCovered(errors, [...BY_NAME.keys()], 'errors');
});

test('each tool that the pinned Codex offers a model is shown, or has a reason', async () => {
  const world = await createCodexWorld();
  addConfig(world, { mcp_servers: { ops: { ...MCP_SERVERS.working, required: true } } });
  const namesOf = (tools = []) =>
    tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));
  const offered = [];
  const { models } = JSON.parse((await outside(world, 'codex', ['debug', 'models'])).stdout);
  for (const { slug: model } of models.filter(({ visibility }) => visibility === 'list')) {
    // Some tools are offered only to scripts, or only once they are searched for.
    const listing = { tool: 'exec', input: 'text(JSON.stringify(ALL_TOOLS.map(({ name }) => name)))' };
    await world.start(model, world.scene(listing), '--model', model);
    await world.untilState(model, 'idle');
    const [listed] = world.calls.at(-1).toolResults;
    const { tools, input } = JSON.parse(world.calls.at(-1).body);
    const inScripts = JSON.parse(/\[.*\]/.exec(listed)?.[0] ?? '[]').map((name) => name.split('__').at(-1));
    offered.push(...namesOf(tools), ...input.flatMap((entry) => namesOf(entry.tools)), ...inScripts);
  }

  const own = offered.filter((name) => name !== 'deploy');
  expectCovered(own, Object.values(TOOLS_SHOWN_BY).flat(), 'tools');
  expect([...SHOWN_ITEMS, ...READ_NOTIFICATIONS, ...REQUESTS.keys()]).toEqual(
    expect.arrayContaining(Object.keys(TOOLS_SHOWN_BY)),
  );
});
