// An ACP agent for what `opencode acp` cannot be made to do. A prompt names the act to play, and the
// arguments what the agent offers. All that it receives goes to ../received.jsonl.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const offers = (feature) => process.argv.includes(feature);
const agentName = process.argv.find((arg) => arg.startsWith('name='))?.slice(5) ?? 'fake';
const sessionId = 'root';
const waiting = new Map();
let onCancel = () => {};
let onMode = () => {};

const send = (record) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...record })}\n`);
const update = (sessionUpdate, fields, session = sessionId) =>
  send({ method: 'session/update', params: { sessionId: session, update: { sessionUpdate, ...fields } } });
const say = (text, session) => update('agent_message_chunk', { content: { type: 'text', text } }, session);
const option = (kind) => ({ optionId: kind, name: kind, kind });
const OPTIONS = ['allow_always', 'allow_once', 'reject_always', 'reject_once'].map(option);
const COMMAND = { toolCallId: 'call', kind: 'execute', rawInput: { command: 'touch x' } };

function ask(method, params) {
  const id = waiting.size;
  send({ id, method, params: { sessionId, ...params } });
  return new Promise((resolve) => waiting.set(id, resolve));
}

const permit = (toolCall, params) =>
  ask('session/request_permission', { toolCall, options: OPTIONS, ...params });

const ACTS = {
  malformed() {
    process.stdout.write('{"jsonrpc":\n');
    say('after');
  },
  oversized() {
    say('x'.repeat(64 * 2 ** 20));
    say('after');
  },
  command: () => permit(COMMAND),
  words: () => permit({ ...COMMAND, rawInput: { command: ['rm', 'a b', "it's"], workdir: 'src' } }),
  'only always': () => permit(COMMAND, { options: ['allow_always', 'reject_always'].map(option) }),
  async invented() {
    for (const to of ['Mars', 'Venus']) await ask('session/teleport', { to });
  },
  unreadable: () => permit({ toolCallId: 'call', kind: 'execute', title: 'Tidy up' }),
  async 'stop asking'() {
    update('current_mode_update', { currentModeId: 'auto' });
    await new Promise((resolve) => (onMode = resolve));
  },
  'stream output'() {
    update('tool_call', { ...COMMAND, title: 'touch x' });
    for (const data of ['one\n', 'two\n'])
      update('tool_call_update', { toolCallId: 'call', _meta: { terminal_output_delta: { data } } });
    update('tool_call_update', {
      toolCallId: 'call',
      status: 'completed',
      _meta: { terminal_exit: { exit_code: 3 } },
    });
  },
  async 'several commands'() {
    const call = { ...COMMAND, title: 'Run', rawInput: { commands: ['ls', 'rm x'] } };
    await permit(call);
    const rawOutput = [{ result: 'a.txt' }, { result: 'No such file', error: 'Command exited with code 1' }];
    update('tool_call_update', { toolCallId: 'call', status: 'completed', rawOutput });
  },
  fragment: () =>
    permit({
      toolCallId: 'call',
      kind: 'edit',
      content: [{ type: 'diff', path: 'a.txt', oldText: 'c\n', newText: 'd\n' }],
    }),
  'edit settings': () =>
    Promise.all(
      [
        '.github/hooks/a.json',
        '.github/copilot/settings.json',
        'kilo.json',
        '.kilo/a',
        '.cline/a',
        '.github/README.md',
      ].map((path) =>
        permit({ toolCallId: path, kind: 'edit', content: [{ type: 'diff', path, newText: '{}' }] }),
      ),
    ),
  'fail with details': () =>
    Promise.reject({ code: -32603, message: 'Internal error', data: { details: 'The disk is full' } }),
  'new fields': () =>
    permit({ ...COMMAND, host: 'prod', rawInput: { command: 'ls', asRoot: true } }, { ttl: 1 }),
  'hidden file': () =>
    permit({
      toolCallId: 'call',
      kind: 'edit',
      locations: [{ path: 'a.txt' }, { path: '/elsewhere/b.txt' }],
      content: [{ type: 'diff', path: 'a.txt', oldText: 'a\n', newText: 'b\n' }],
    }),
  'late directory'() {
    const reply = permit(COMMAND);
    update('tool_call_update', { ...COMMAND, rawInput: { command: 'touch x', workdir: '/elsewhere' } });
    return reply;
  },
  'taken back'() {
    const reply = permit(COMMAND);
    send({ method: '$/cancel_request', params: { requestId: 0 } });
    return reply;
  },
  form: () =>
    ask('elicitation/create', {
      mode: 'form',
      message: 'Deploy',
      requestedSchema: { properties: { replicas: { type: 'integer' } }, required: ['replicas'] },
    }),
  async delegate() {
    update('subagent_update', { sessionId: 'child', title: 'scout', state: { state: 'running' } });
    say('Looking', 'child');
    await permit(COMMAND, { sessionId: 'child' });
    update('subagent_update', { sessionId: 'child', state: { state: 'idle', stopReason: 'end_turn' } });
  },
  'show work'() {
    update('plan', { entries: [{ content: 'Draw', priority: 'high', status: 'in_progress' }] });
    const link = { type: 'resource_link', name: 'chart', uri: 'file:///out/chart.png' };
    const content = [{ type: 'content', content: link }];
    update('tool_call', { toolCallId: 'call', title: 'draw', status: 'completed', content });
    update('notice', { severity: 'warning', title: 'Low on ink' });
  },
  'run unasked': () => update('tool_call', { ...COMMAND, title: 'touch x', status: 'completed' }),
  'run out of tokens': () => ({ stopReason: 'max_tokens' }),
  'log out': () => Promise.reject({ code: -32000, message: 'Authentication required' }),
  'fail at once': () => Promise.reject({ code: -32603, message: 'Internal error: 429 Too Many Requests' }),
  async 'miss a cancel'() {
    say('Working');
    for (const _ of ['missed', 'heard']) await new Promise((resolve) => (onCancel = resolve));
    return { stopReason: 'cancelled' };
  },
  hang() {
    say('Working');
    return new Promise(() => {});
  },
  die() {
    spawn('sh', ['-c', 'trap "" TERM; sleep 1000'], { stdio: 'inherit', detached: true });
    process.exit(1);
  },
};

const modeIds = offers('auto') ? ['auto', 'default', 'read-only', 'plan'] : ['code', 'plan'];
const modes = { currentModeId: modeIds[0], availableModes: modeIds.map((id) => ({ id, name: id })) };
const select = (id, currentValue, values) => ({
  id,
  name: id,
  type: 'select',
  category: id,
  currentValue,
  options: values.map((value) => ({ value, name: value })),
});
const stuck = offers('stuck') ? [select('mode', 'auto', modeIds)] : [];
const collaboration = (value) =>
  offers('collaboration') ? [select('collaboration_mode', value, ['default', 'plan'])] : [];
const efforts = ['low', 'high'].map((value) => ({ value, name: value }));
const effort = (currentValue) => [
  { id: 'e', name: 'Effort', type: 'select', category: 'thought_level', currentValue, options: efforts },
];

const METHODS = {
  initialize: () => ({
    protocolVersion: offers('future') ? 99 : 1,
    agentInfo: { name: agentName, version: '1.2.3' },
    authMethods: [{ id: 'login', name: 'Run `fake login`' }],
    agentCapabilities: {
      loadSession: offers('load'),
      auth: { status: offers('accounts') ? {} : null },
      sessionCapabilities: { systemPrompt: offers('system-prompt') ? {} : null },
    },
  }),
  'auth/status': () => ({
    state: 'authenticated',
    accounts: [
      { label: 'Pro plan', email: 'pat@example.com', active: true },
      { label: 'API key', active: false },
    ],
  }),
  'session/new'() {
    if (offers('broken-mcp')) update('notice', { severity: 'error', title: 'The MCP server db exited' });
    return { sessionId, modes, configOptions: [...effort('low'), ...stuck, ...collaboration('default')] };
  },
  'session/load'() {
    say('OK');
    return offers('auto') ? { modes } : null;
  },
  'session/set_mode'() {
    setImmediate(onMode);
    return {};
  },
  'session/set_config_option': ({ configId, value }) => ({
    configOptions: [...effort(configId === 'e' ? value : 'low'), ...stuck, ...collaboration(value)],
  }),
  async 'session/prompt'({ prompt }) {
    const result = await (
      ACTS[prompt.at(-1).text] ??
      (() => void say(prompt.at(-1).text.endsWith('GOAL: continue') ? 'GOAL: done' : 'OK'))
    )();
    return { stopReason: result?.stopReason ?? 'end_turn' };
  },
};

appendFileSync('../password', `${process.env.OPENCODE_SERVER_PASSWORD}\n`);
appendFileSync('../kilo-password', process.env.KILO_SERVER_PASSWORD ?? '');
createInterface({ input: process.stdin }).on('line', async (line) => {
  appendFileSync('../received.jsonl', `${line}\n`);
  const { id, method, params, result } = JSON.parse(line);
  if (!method) return waiting.get(id)(result);
  if (method === 'session/cancel') return onCancel();
  try {
    send({ id, result: await METHODS[method](params) });
  } catch (error) {
    send({ id, error });
  }
});
