import { describe, expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import {
  asking,
  CAPABILITIES,
  command,
  message,
  question,
  ran,
  record,
  request,
  said,
  WORKING,
} from './rig/samples.ts';

test('a command that waits for a decision does not look as if it ran', async () => {
  const item = { ...ran('one', 1, 'run a', ''), status: 'running', durationMs: null } as const;
  const { press, screen } = await openDashboard([asking('one', { ...command('a'), item: item.id })], {
    items: [item],
  });
  expect(screen()).toMatch(/◆ \$ run a +waits for you/);
  await press('tab', 'y');
  expect(screen()).toContain('● $ run a');
});

test('the bar says how far a command reaches, unless the access is full', async () => {
  const sandboxed = asking('one', command('a'));
  const { source, wait, screen } = await openDashboard([sandboxed]);
  expect(screen()).toContain('in ~/shop · may run outside the sandbox');
  const capabilities = { ...CAPABILITIES, enforcement: 'asking' } as const;
  source.change({ type: 'session-changed', session: 'one', fields: { capabilities } });
  await wait();
  expect(screen()).toContain('in ~/shop · runs with your rights');
  const mode = sandboxed.session.mode && ({ ...sandboxed.session.mode, access: 'full' } as const);
  source.change({ type: 'session-changed', session: 'one', fields: { mode } });
  await wait();
  expect(screen()).not.toContain('sandbox');
});

describe('after a hang-up', () => {
  async function hangUpWhileTyping(open: ReturnType<typeof request>, key: string) {
    const first = await openDashboard([asking('one', open)]);
    await first.press('tab', key);
    await first.type('half a thought');
    first.terminal.hangUp();
    await first.wait();
    const second = await openDashboard([asking('one', open)], {
      prepare: ({ drafts }) => Object.assign(drafts, first.source.drafts),
    });
    await second.press('tab', key);
    return { first, second };
  }
  const asks = (secret: boolean) =>
    request('q', { kind: 'question', questions: [question('What?', [], { typed: 'text', secret })] });

  test.each([
    ['reason', command('a'), 'N'],
    ['answer', asks(false), 't'],
  ])('a half-typed %s is back, and is deleted once it is sent', async (_, open, key) => {
    const { second } = await hangUpWhileTyping(open, key);
    expect(second.screen()).toContain('› half a thought');
    await second.press('enter');
    expect([second.source.deeds(), second.source.drafts]).toEqual([['request/decide'], {}]);
  });

  test('a secret is nowhere', async () => {
    const { first } = await hangUpWhileTyping(asks(true), 't');
    expect(JSON.stringify([first.source.calls, first.ending()])).not.toContain('half');
  });
});

test('a y that may be the first repeat of a held key is ignored, and the next one counts', async () => {
  const { source, press, type, screen } = await openDashboard(
    ['a', 'b', 'c'].map((id) => asking(id, command(id))),
  );
  await press('tab');
  await type('yy', 500);
  expect(screen()).toContain('Ignored y: too quick. Press it again.');
  await type('y', 500);
  expect(source.paramsOf('request/decide')).toMatchObject([{ request: 'a' }, { request: 'b' }]);
});

test('a stopped supervisor makes the states the last known, and a key starts it', async () => {
  const { source, press, wait, screen } = await openDashboard([record('one', WORKING)]);
  source.reach({ status: 'away', reason: 'The supervisor was stopped.', needsPerson: true });
  await wait();
  expect(screen()).toMatch(/U starts it from here.*was working.*Last known: working/s);
  await press('U');
  expect(source.deeds()).toEqual(['supervisor/start']);
});

test('a failure is spelled out once in the pane, and a message with no turn to join is no steer', async () => {
  const failure = 'The model refused the key, so log in again.';
  const outbox = [message('one', 'first', { mode: 'steer', delivery: 'held' })];
  const items = [{ ...said('one', 1, failure), kind: 'notice', level: 'error' } as const];
  const { screen } = await openDashboard([record('one', { state: 'failed', failure }, outbox)], { items });
  expect(screen().split(failure)).toHaveLength(2);
  expect(screen()).toMatch(/Failed · R resumes.*› first +held/s);
});

test('a failure is spelled out although the transcript ends with another error', async () => {
  const failure = 'The second stage gave no answer.';
  const items = [{ ...said('one', 1, 'Could not compact.'), kind: 'notice', level: 'error' } as const];
  const { screen } = await openDashboard([record('one', { state: 'failed', failure })], { items });
  expect(screen()).toContain(`${failure} · t retries`);
});
