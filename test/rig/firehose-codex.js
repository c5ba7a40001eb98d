#!/usr/bin/env node
// Stands in for Codex, which cannot stream this much on two cores. A message that holds JSON makes it send
// `words` numbered words, a delta each. An item's end repeats none of them, so a lost delta stays lost.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';

if (process.argv[2] === '--version') {
  console.log('codex-cli 0.177.3');
  process.exit();
}

const waiting = [];

/** Resolves once this many sessions are ready to stream, however long it takes to tell them all. */
function gather(count) {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === count) for (const release of waiting.splice(0)) release();
  });
}

function attend(socket) {
  const send = (message) => socket.send(JSON.stringify(message));
  const threadId = randomUUID();
  const notify = (method, params) => send({ method, params: { threadId, ...params } });

  async function stream({ sessions, words, wordsPerSecond, wordsPerItem }) {
    await gather(sessions);
    // Chance keeps the sessions from all sending their words, and ending their items, at the same moments.
    const start = performance.now() + (Math.random() * 1000) / wordsPerSecond;
    let room = Math.ceil(Math.random() * wordsPerItem);
    for (let sent = 0; sent < words; room = wordsPerItem) {
      const item = { type: 'agentMessage', id: randomUUID(), text: '' };
      notify('item/started', { item });
      for (; room > 0 && sent < words; room -= 1) {
        const early = start + (sent * 1000) / wordsPerSecond - performance.now();
        if (early > 0) await sleep(early);
        sent += 1;
        notify('item/agentMessage/delta', { itemId: item.id, delta: `word${sent} ` });
      }
      notify('item/completed', { item });
    }
  }

  async function runTurn({ input: [{ text }], clientUserMessageId: clientId }) {
    const id = randomUUID();
    notify('turn/started', { turn: { id, status: 'inProgress' } });
    notify('item/completed', { item: { type: 'userMessage', id: randomUUID(), clientId } });
    if (text.startsWith('{')) await stream(JSON.parse(text));
    notify('turn/completed', { turn: { id, status: 'completed' } });
  }

  const loaded = {
    thread: { id: threadId, status: { type: 'idle' } },
    model: 'firehose',
    approvalPolicy: 'on-request',
    sandbox: { type: 'workspaceWrite', networkAccess: false },
  };
  const results = {
    'account/read': { requiresOpenaiAuth: false },
    'config/read': { config: {} },
    'thread/start': loaded,
    'thread/resume': loaded,
  };

  socket.on('message', (data) => {
    const { id, method, params } = JSON.parse(data);
    if (id !== undefined) send({ id, result: results[method] ?? { data: [] } });
    if (method === 'turn/start') void runTurn(params);
  });
}

const path = process.argv.at(-1).replace('unix://', '');
rmSync(path, { force: true });
new WebSocketServer({ server: createServer().listen(path) }).on('connection', attend);
