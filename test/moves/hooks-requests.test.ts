/** Matching requests to the calls in a transcript that is written a moment later. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Follower } from '../../src/agents/claude/hooks/follower.ts';
import { HeldRequests } from '../../src/agents/claude/hooks/held-requests.ts';
import { HookInput } from '../../src/agents/claude/hooks/input.ts';
import type { AgentEvent } from '../../src/agents/contract.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

function setUp() {
  const cwd = temporaryDirectory();
  const file = join(cwd, 'conversation.jsonl');
  const events: AgentEvent[] = [];
  const follower = new Follower(file, 0, cwd, () => {});
  const requests = new HeldRequests({ now: () => 100, after: () => () => {} }, (event) => events.push(event));
  function look(status = 'waiting', statusUpdatedAt = 110) {
    follower.read();
    requests.reconcile(follower, { sessionId: 's', startedAt: 0, status, statusUpdatedAt });
  }
  function write(type: string, block: object) {
    const line = {
      type,
      uuid: 'u',
      timestamp: new Date().toISOString(),
      message: { id: 'm', content: [block] },
    };
    appendFileSync(file, `${JSON.stringify(line)}\n`);
  }
  return {
    events,
    requests,
    look,
    call: (id: string, command: string) =>
      write('assistant', { type: 'tool_use', id, name: 'Bash', input: { command } }),
    result: (id: string) => write('user', { type: 'tool_result', tool_use_id: id }),
    ask(id: string, command: string) {
      const input = HookInput.parse({
        ...{ hook_event_name: 'PermissionRequest', session_id: 's', transcript_path: file, cwd },
        ...{ tool_name: 'Bash', tool_input: { command } },
      });
      const caller = { signal: new AbortController().signal, askToComeBack() {} };
      return requests.hold({ id, startedAt: 100, environment: {}, input: '' }, input, caller, follower);
    },
  };
}

test.each(['touch one', 'touch two'])(
  'a request to %s is not closed by the result of the call before it',
  (command) => {
    const { events, requests, look, call, result, ask } = setUp();
    call('call-1', 'touch one');
    void ask('first', 'touch one');
    look();
    requests.answer('first', { type: 'approve' });
    void ask('second', command);
    look();
    result('call-1');
    call('call-2', command);
    look();
    expect(events).toMatchObject([
      { request: { key: 'first', item: 'call-1' } },
      { request: { key: 'second', item: 'call-2' } },
    ]);
  },
);

test('a request that was answered in the terminal while Reeve was away is never raised', async () => {
  const { events, look, call, ask } = setUp();
  call('call-1', 'sleep 100');
  const output = ask('late', 'sleep 100');
  look('busy');
  expect(await output).toBe('');
  expect(events).toEqual([]);
});
