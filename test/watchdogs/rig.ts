import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const INTERRUPTED = { type: 'turn-ended', outcome: { status: 'interrupted' } };
export const REOPENED = OPENED;

export const says = (text: string, status = 'running', id = 'answer') => ({
  type: 'item',
  item: { kind: 'text', id, subagent: null, status, text },
});
export const delta = (text: string, item = 'answer') => ({ type: 'delta', item, text });

/** A puppet whose first turn is running. `message` adds to what started that turn. */
export async function atWork(watchdogs = '', { access = 'workspace', message = {}, capabilities = {} } = {}) {
  const puppet = await startPuppet(capabilities, { config: `[watchdogs]\n${watchdogs}` });
  const mode = {
    model: 'm',
    effort: null,
    access,
    approvals: 'ask',
    network: false,
    addDirs: [],
    plan: false,
  };
  const sending = () => puppet.record().outbox.find(({ delivery }) => delivery === 'sent');
  const takeMessage = () => puppet.emit(STARTED, { type: 'delivered', message: sending()?.id });
  await puppet.emit({ type: 'mode', mode });
  await puppet.queue({ id: 'first', text: 'Work', mode: 'follow-up', ...message });
  await takeMessage();
  return {
    ...puppet,
    sending,
    takeMessage,
    now: () => puppet.record().session,
    calls: (method: string) => puppet.received.filter(([name]) => name === method).map(([, text]) => text),
    async pass(milliseconds: number) {
      puppet.clock.advance(milliseconds);
      await puppet.emit();
    },
    async nextTurn() {
      await puppet.call('message/send', { text: 'More', mode: 'follow-up' });
      await takeMessage();
    },
    complete: () => puppet.emit(COMPLETED),
  };
}
