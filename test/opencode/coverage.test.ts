/** The lists come from the pinned OpenCode itself. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, test } from 'vitest';
import { ERRORS } from '../../src/agents/opencode/failures.ts';
import { toItem } from '../../src/agents/opencode/items.ts';
import { READ_PARTS } from '../../src/agents/opencode/protocol.ts';
import { HEARD_EVENTS } from '../../src/agents/opencode/stream.ts';
import { UNSHOWN } from '../../src/agents/opencode/unshown.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { cleanUpAfterAll } from '../rig/clean-up.ts';
import { expectCovered } from '../rig/coverage.ts';
import { createWorld } from '../rig/world.ts';

interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  enum?: string[];
  properties?: Record<string, Schema>;
}

const defer = cleanUpAfterAll();
let tools: string[];
let schemas: Record<string, Schema>;

beforeAll(async () => {
  const world = await createWorld({}, defer);
  world.env.OPENCODE_EXPERIMENTAL = '1';
  await world.start('a', 'Hello', '--agent', 'opencode');
  await world.run('wait', 'a');
  const { agentFiles } = resolvePaths(world.env);
  const name = readdirSync(agentFiles).find((file) => /^opencode-\w+\.json$/.test(file));
  const { url, password } = JSON.parse(readFileSync(join(agentFiles, name), 'utf8'));
  const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}` };
  const get = async (path: string) => (await fetch(url + path, { headers })).json();
  tools = await get('/experimental/tool/ids');
  ({ schemas } = (await get('/doc')).components);
});

function membersOf({ anyOf }: Schema, field: string): string[] {
  return anyOf.map((member) => (schemas[member.$ref?.split('/').at(-1)] ?? member).properties[field].enum[0]);
}

test('each tool has a form of its own, or is listed with a reason', () => {
  const input = { command: 'ls', filePath: 'a', todos: [] };
  const state = { status: 'completed' as const, input, metadata: {}, attachments: [] };
  const call = { id: 'p', sessionID: 's', messageID: 'm', callID: 'c', type: 'tool' as const, state };
  const setting = { cwd: '/', generated: '/', subagent: null, prompt: 'p' };
  const handled = tools.filter((tool) => toItem({ ...call, tool }, setting)?.kind !== 'tool');
  expectCovered(tools, handled, UNSHOWN.tools);
});

test('each event is read, or listed with a reason', () => {
  expectCovered(membersOf(schemas.Event, 'type'), HEARD_EVENTS, UNSHOWN.events);
});

test('each part of a message is read, or listed with a reason', () => {
  expectCovered(membersOf(schemas.Part, 'type'), READ_PARTS.map(String), UNSHOWN.parts);
});

test('each error has a cause, or is listed with a reason', () => {
  expectCovered(
    membersOf(schemas.AssistantMessage.properties.error, 'name'),
    [...ERRORS.keys()],
    UNSHOWN.errors,
  );
});
