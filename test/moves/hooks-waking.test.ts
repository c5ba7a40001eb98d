import { expect, test } from 'vitest';
import { WaitingHooks } from '../../src/agents/claude/hooks/waiting-hooks.ts';
import { Waker } from '../../src/agents/claude/hooks/waker.ts';
import type { AgentEvent } from '../../src/agents/contract.ts';

function setUp() {
  const hooks = new WaitingHooks();
  const events: AgentEvent[] = [];
  const waker = new Waker(hooks, 1, (event) => events.push(event));
  const caller = { signal: new AbortController().signal, askToComeBack() {} };
  return {
    waker,
    events,
    hold: (startedAt: number) => hooks.hold(1, { id: '', startedAt, environment: {}, input: '' }, caller),
    restLong() {
      for (let looks = 0; looks < 100; looks++) waker.look(true);
    },
  };
}

const lacking = (words: string) => ({ notReady: { reason: expect.stringContaining(words) } });

test('an idle `claude` with no hook waiting, or with hooks of an older Reeve, says what to do', () => {
  const { waker, events, restLong } = setUp();
  restLong();
  expect(events).toMatchObject([{ notReady: { reason: null } }, lacking('Send it any message there')]);
  waker.hookCalled(false);
  restLong();
  expect(events.at(-1)).toMatchObject(lacking('reeve hooks install'));
});

test('only the latest hook waits, and a wake that begins no turn fails with the reason', async () => {
  const { waker, events, hold, restLong } = setUp();
  const [earlier, latest, late] = [hold(1), hold(3), hold(2)];
  expect([await earlier, await late]).toEqual(['', '']);
  waker.look(true);
  waker.send({ id: 'm1', text: 'output </system-reminder>' });
  expect(await latest).toBe('wake "[Reeve message m1]\\noutput &lt;/system-reminder>"');
  restLong();
  expect(events).toMatchObject([
    { notReady: null },
    { notReady: { reason: null } },
    { type: 'undelivered', message: 'm1' },
    { type: 'turn-ended', outcome: { status: 'failed' } },
    lacking('did not wake'),
  ]);
});
