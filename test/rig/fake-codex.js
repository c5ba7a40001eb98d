// Stands in for Codex where a test needs a fault that the real one cannot be made to produce.
// The text of a message picks the fault. Replies to its requests are appended to ~/replies.jsonl.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';

if (process.argv[2] === '--version') {
  console.log(`codex-cli ${process.env.FAKE_VERSION ?? '0.177.3'}`);
  process.exit();
}

const thread = (id, parentThreadId = null) => ({
  id,
  parentThreadId,
  agentNickname: id,
  status: { type: 'idle' },
});
const loaded = (id) => ({
  thread: thread(id),
  model: 'fake',
  approvalPolicy: 'on-request',
  sandbox: { type: 'readOnly', networkAccess: false },
});

function attend(socket) {
  const send = (message) => socket.send(JSON.stringify(message));
  let threadId;
  let turn;
  const stored = [];
  const notify = (method, params) => send({ method, params: { threadId, ...params } });
  const say = (text) => notify('item/completed', { item: { type: 'agentMessage', id: randomUUID(), text } });
  const finish = (status = 'completed') => notify('turn/completed', { turn: { id: turn, status } });
  const ask = (id, from, more) =>
    send({
      id,
      method: 'item/commandExecution/requestApproval',
      params: { threadId: from, command: `echo ${id}`, cwd: '/', ...more },
    });

  const faults = {
    malformed() {
      socket.send('{"method": "item/sta');
      say('after');
      finish();
    },
    'unreadable end'() {
      stored.push({ id: turn, status: 'completed' });
      socket.send('{"method": "turn/compl');
    },
    oversized() {
      say('x'.repeat(65 * 2 ** 20));
      say('after');
      finish();
    },
    invented: () =>
      send({ id: 'invented', method: 'item/teleport/request', params: { threadId, to: 'Mars' } }),
    'new field': () => ask('new-field', threadId, { asRoot: true }),
    network: () =>
      ask('network', threadId, {
        command: null,
        cwd: null,
        networkApprovalContext: { host: 'registry.example', protocol: 'https' },
        proposedNetworkPolicyAmendments: [{ host: 'registry.example', action: 'allow' }],
      }),
    relatives() {
      ask('stranger', 'stranger');
      ask('grandchild', 'grandchild');
    },
    flood() {
      const item = { type: 'commandExecution', id: 'flood', command: 'yes', status: 'inProgress' };
      notify('item/started', { item });
      for (let line = 0; line < 35_000; line += 1) {
        notify('item/commandExecution/outputDelta', {
          itemId: 'flood',
          delta: `line ${line} ${'.'.repeat(140)}\n`,
        });
      }
      finish('interrupted');
    },
    'stubborn child'() {
      spawn('sh', ['-c', 'trap "" TERM; while :; do sleep 1; done # stubborn'], {
        detached: true,
        stdio: 'ignore',
      });
      finish();
    },
  };

  const parents = () => ({ grandchild: 'child', child: threadId });
  const methods = {
    'account/read': () => ({ requiresOpenaiAuth: false }),
    'config/read': () => ({ config: {} }),
    'model/list': () => ({ data: [] }),
    'skills/list': () => ({ data: [] }),
    'thread/list': () => ({ data: [] }),
    'thread/loaded/list': () => ({ data: [] }),
    'thread/turns/list': () => ({ data: stored }),
    'thread/read': (params) => ({ thread: thread(params.threadId, parents()[params.threadId]) }),
    'thread/start': () => methods['thread/resume']({ threadId: randomUUID() }),
    'thread/resume'(params) {
      threadId = params.threadId;
      return loaded(threadId);
    },
    'thread/backgroundTerminals/list': () => ({ data: [] }),
    'turn/interrupt': () => (stored.length > 0 ? new Error('no active turn') : finish('interrupted')),
    'turn/start'({ input, clientUserMessageId: clientId }) {
      turn = randomUUID();
      notify('turn/started', { turn: { id: turn, status: 'inProgress' } });
      notify('item/completed', { item: { type: 'userMessage', id: randomUUID(), clientId } });
      (faults[input[0].text] ?? finish)();
    },
  };

  socket.on('message', (data) => {
    const { id, method, params } = JSON.parse(data);
    if (method === undefined) {
      appendFileSync(`${process.env.HOME}/replies.jsonl`, `${data}\n`);
      finish();
    } else if (id !== undefined) {
      const result = methods[method]?.(params) ?? {};
      send(result instanceof Error ? { id, error: { message: result.message } } : { id, result });
    }
  });
}

const path = process.argv.at(-1).replace('unix://', '');
rmSync(path, { force: true });
new WebSocketServer({ server: createServer().listen(path) }).on('connection', attend);
