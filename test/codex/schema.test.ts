import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { createCodex } from '../../src/agents/codex/agent.ts';
import { READ_NOTIFICATIONS } from '../../src/agents/codex/protocol.ts';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { systemClock } from '../../src/system/clock.ts';
import { Processes } from '../../src/system/processes.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld, FOREVER, type World } from '../rig/world.ts';
import { addConfig } from './rig.ts';

const RESPONSE_SCHEMAS = {
  'item/commandExecution/requestApproval': 'CommandExecutionRequestApprovalResponse',
  'item/fileChange/requestApproval': 'FileChangeRequestApprovalResponse',
  'item/permissions/requestApproval': 'PermissionsRequestApprovalResponse',
  'item/tool/requestUserInput': 'ToolRequestUserInputResponse',
  'mcpServer/elicitation/request': 'McpServerElicitationRequestResponse',
};

const twice = (act) => [[act], [act]];
const SCENES = {
  'ask everything': [
    ...twice({ run: 'true', because: 'why' }),
    ...twice({ create: 'a.txt', content: 'a' }),
    ...twice({ tool: 'request_permissions', input: { permissions: { network: { enabled: true } } } }),
    ...twice({ ask: 'Which?', options: ['a', 'b'] }),
    ...twice({ tool: 'deploy', namespace: 'mcp__ops', input: {} }),
  ],
  delegate: [[{ delegate: 'wait', name: 'child' }], [FOREVER], [FOREVER]],
  wait: [[FOREVER]],
  serve: [
    [{ tool: 'exec_command', input: { cmd: 'sleep 600', yield_time_ms: 250 } }],
    { acts: [{ say: 'Up' }], limitPercent: 97, modelLimit: { name: 'other', percent: 0 } },
  ],
};

/** Drives the adapter through everything that it can send, and returns what went over the wire. */
async function recordTraffic(world: World) {
  const send = vi.spyOn(WebSocket.prototype, 'send');
  const emit = vi.spyOn(WebSocket.prototype, 'emit');
  onTestFinished(() => vi.restoreAllMocks());
  const paths = resolvePaths(world.env);
  createDirectories(paths);
  const codex = createCodex({
    processes: new Processes(paths),
    sockets: paths.sockets,
    files: paths.agentFiles,
    clock: systemClock,
    log() {},
  });
  const options = {
    session: 'a',
    trusted: true,
    agentSessionId: null,
    profile: { instructions: 'Be brief', contextWindow: 100_000, tier: 'fast' },
    name: 'a',
    cwd: world.project,
    environment: world.env,
    unconfirmed: [],
  };
  const events = [];
  const count = (type) => events.filter((event) => event.type === type).length;
  await codex.inspect({ environment: world.env });

  const planner = {
    plan: true,
    effort: 'high',
    addDirs: [world.root],
    model: 'gpt-5.5',
    approvals: 'strict',
  };
  const bystander = await codex.open({ ...options, session: 'b', settings: planner }, () => {});
  const connection = await codex.open(
    { ...options, settings: { access: 'read-only', network: false } },
    (event) => {
      events.push(event);
      if (event.type !== 'request') return;
      const { key, content } = event.request;
      const answers = content.questions?.map(({ options }) => [options[0]?.label ?? '1']);
      const accept = answers ? { type: 'answer', answers } : { type: 'approve' };
      void connection.answer(
        key,
        count('request') % 2 === 1 && content.kind !== 'form' ? { type: 'deny' } : accept,
      );
    },
  );
  await connection.send({ id: 'm1', text: 'ask everything' });
  await expect.poll(() => count('turn-ended')).toBe(1);
  await connection.compact();
  await expect.poll(() => count('turn-ended')).toBe(2);
  const targets = [
    { type: 'uncommitted' },
    { type: 'branch', base: 'HEAD' },
    { type: 'commit', commit: 'HEAD' },
  ];
  for (const [index, target] of targets.entries()) {
    await connection.review({ id: 'review', text: '' }, target);
    await expect.poll(() => count('turn-ended')).toBe(3 + index);
  }
  await connection.send({ id: 'serve', text: 'serve' });
  await expect.poll(() => count('turn-ended')).toBe(6);
  await connection.stopBackground(events.find(({ type }) => type === 'background').tasks[0].id);
  const [skill] = await connection.commands();
  const images = [{ path: join(world.root, 'a.png') }];
  await bystander.send({ id: 'skill', text: `/${skill.name} go`, images });
  await connection.send({ id: 'm2', text: 'delegate', schema: { type: 'object' } });
  await expect.poll(() => events).toContainEqual({ type: 'subagents', working: 1 });
  await connection.steer({ id: 'm3', text: 'go on' });
  const { agentSessionId } = events.find(({ type }) => type === 'identified');
  const again = await codex.open(
    {
      ...options,
      agentSessionId,
      settings: {},
      profile: { ...options.profile, instructions: 'Be thorough.' },
      profileChanged: true,
    },
    () => {},
  );
  const stored = { agentSessionId, cwd: world.project, environment: world.env };
  await codex.history.list(stored, 10);
  await codex.history.read(stored);
  await codex.history.fork(stored);
  const socket = readdirSync(paths.sockets).find(
    (name) => name.startsWith('codex-') && name.endsWith('.sock'),
  );
  const found = [];
  const stopWatching = codex.watchServer(
    join(paths.sockets, socket),
    (thread) => found.push(thread),
    () => {},
  );
  await expect.poll(() => found).toContainEqual(expect.objectContaining({ agentSessionId }));
  stopWatching();
  for (const each of [again, connection, bystander]) await each.close();

  const received = emit.mock.calls.filter(([name]) => name === 'message').map(([, data]) => JSON.parse(data));
  return { sent: send.mock.calls.map(([text]) => JSON.parse(text)), received };
}

/** Codex ignores a field that it does not know, so a renamed one would pass unless objects are closed. */
function closed(schema) {
  if (Array.isArray(schema)) return schema.map(closed);
  if (schema === null || typeof schema !== 'object') return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)]));
  const isPlainObject = copy.type === 'object' && copy.properties && !copy.oneOf && !copy.anyOf;
  const isVariantOfExtended = schema.properties && (schema.oneOf || schema.anyOf);
  if (isVariantOfExtended) return schema;
  return isPlainObject ? { additionalProperties: false, ...copy } : copy;
}

test('all that Reeve sends fits the schema that the pinned Codex generates', async () => {
  const world = await createWorld(SCENES);
  const server = JSON.stringify(join(ROOT, 'test', 'rig', 'mcp-server.js'));
  appendFileSync(
    join(world.env.CODEX_HOME, 'config.toml'),
    `[mcp_servers.ops]\ncommand = "node"\nargs = [${server}]\nrequired = true\n`,
  );
  // With a permission profile, Reeve sends more fields.
  addConfig(world, { default_permissions: 'mine', permissions: { mine: { extends: ':workspace' } } });
  await world.git('init');
  await world.git('commit', '--allow-empty', '--message', 'Start');
  const out = join(world.root, 'schema');
  await execa('codex', ['app-server', 'generate-json-schema', '--experimental', '--out', out], {
    env: world.env,
    extendEnv: false,
  });
  const schema = (name) => JSON.parse(readFileSync(join(out, `${name}.json`), 'utf8'));
  const variantsOf = (name) =>
    new Map(schema(name).oneOf.map((variant) => [variant.properties.method.enum[0], variant]));
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const faultsOf = (definition, value) => (ajv.validate(closed(definition), value) ? '' : ajv.errorsText());

  const { sent, received } = await recordTraffic(world);

  const { definitions } = schema('ClientRequest');
  const calls = variantsOf('ClientRequest');
  const answered = new Set();
  // Each check compiles the schema, and many calls are repeats.
  const distinct = new Map(
    sent.map((message) => [JSON.stringify({ ...message, id: message.method ? 0 : message.id }), message]),
  );
  for (const message of distinct.values()) {
    if (message.method && 'id' in message) {
      expect([...calls.keys()]).toContain(message.method);
      expect(faultsOf({ ...calls.get(message.method), definitions }, message), JSON.stringify(message)).toBe(
        '',
      );
    } else if (message.method) {
      expect(faultsOf(schema('ClientNotification'), message)).toBe('');
    } else {
      const { method } = received.find((request) => request.method && request.id === message.id);
      expect(faultsOf(schema(RESPONSE_SCHEMAS[method]), message.result), JSON.stringify(message)).toBe('');
      answered.add(method);
    }
  }

  const adapter = join(ROOT, 'src', 'agents', 'codex');
  const source = readdirSync(adapter, { recursive: true })
    .filter((file) => file.endsWith('.ts') && !file.startsWith('proxy'))
    .map((file) => readFileSync(join(adapter, file), 'utf8'))
    .join('\n');
  const used = [...calls.keys()].filter((method) => source.includes(`'${method}'`));
  expect(
    new Set(sent.filter((message) => message.method && 'id' in message).map(({ method }) => method)),
  ).toEqual(new Set(used));
  expect(answered).toEqual(new Set(Object.keys(RESPONSE_SCHEMAS)));
  expect([...variantsOf('ServerNotification').keys()]).toEqual(
    expect.arrayContaining([...READ_NOTIFICATIONS]),
  );
});
