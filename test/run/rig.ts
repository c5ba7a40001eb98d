/** A run on the puppet agent. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { modeFrom } from '../../src/model/session.ts';
import { startPuppet } from '../rig/puppet.ts';

export const turns = (...prompts: string[]) => prompts.map((prompt) => ({ prompt, plan: false }));

export async function startRun(fields = {}, capabilities = {}, config = '') {
  const puppet = await startPuppet(capabilities, { config, settings: fields.settings });
  const task = {
    id: 'job',
    cwd: puppet.cwd,
    settings: {},
    turns: turns('one'),
    grants: [],
    wait: false,
    ...fields,
  };
  const start = (changes = {}) => puppet.handle('run/start', { ...task, ...changes });
  writeFileSync(join(puppet.cwd, 'check.sh'), 'false');
  const { session } = await start();
  const record = () => puppet.overview().records.find((each) => each.session.id === session);
  const emit = puppet.emitOnLatest;
  let items = 0;
  const item = (content: object) => ({
    type: 'item',
    item: { id: `item${++items}`, subagent: null, status: 'done', ...content },
  });
  async function takeMessage() {
    await expect.poll(() => record().outbox[0]?.delivery).toBe('sent');
    await emit({ type: 'turn-started' }, { type: 'delivered', message: record().outbox[0].id });
  }
  const end = (text: string, status = 'completed') =>
    emit(item({ kind: 'text', text }), { type: 'turn-ended', outcome: { status } });
  return {
    puppet,
    session,
    start,
    record,
    emit,
    takeMessage,
    end,
    async answer(text: string) {
      await takeMessage();
      await end(text);
    },
    useTool: () => emit(item({ kind: 'tool', text: 'read', input: '', output: '', status: 'running' })),
    ask: (key: string, content: object = { kind: 'command', command: 'make', cwd: puppet.cwd }) =>
      emit({
        type: 'request',
        request: { key, content: { ...content, reason: null, extras: [] }, subagent: null, blocking: true },
      }),
    confirmReadOnly: () => emit({ type: 'mode', mode: modeFrom({ access: 'read-only' }, 'model') }),
    sent: () => puppet.received.filter(([method]) => method === 'send').map(([, text]) => text),
    receipt: () => puppet.handle('run/read', { run: 'job' }),
    ended: () => puppet.handle('run/wait', { run: 'job' }),
  };
}
