import { expect, test } from 'vitest';
import { continuationOf, restated } from '../../src/supervisor/goals/policy/brief.ts';
import { startWithoutGoal } from './rig.ts';

async function start() {
  const rig = await startWithoutGoal();
  let count = 0;
  return {
    ...rig,
    propose: () => rig.call('goal/propose', {}),
    async say(text: string) {
      await rig.call('message/send', { text, mode: 'follow-up' });
      await rig.turn('I think we should rewrite everything.');
    },
    /** As an agent repeats a message that it has stored. */
    stored: (text: string, fields = {}) =>
      rig.emit({
        type: 'item',
        item: {
          kind: 'message',
          id: `m${++count}`,
          subagent: null,
          status: 'done',
          mode: 'follow-up',
          text,
          ...fields,
        },
      }),
  };
}

test('the objective is what the person asked for, without nudges and commands', async () => {
  const { say, propose } = await start();
  await say('hello');
  await expect(propose()).rejects.toThrow('no message of yours that says what to do');
  await say('Fix the login');
  await say('ok, go on!');
  expect(await propose()).toEqual({ objective: 'Fix the login' });
  await say('/model other');
  await say('/etc/shop.conf must stay\nas it is');
  await say('修复测试');
  expect((await propose()).objective.split('\n')).toEqual([
    'Fix the login',
    '',
    'I said this afterwards. Where it differs, the latest holds:',
    '- /etc/shop.conf must stay as it is',
    '- 修复测试',
  ]);
});

test('nothing that Reeve, a child or a sub-agent’s parent wrote gets into it, and it follows a finished goal', async () => {
  const { say, stored, propose, set, turn, until, goal } = await start();
  await say('Fix the login');
  await set({ objective: 'An earlier objective' });
  await expect(propose()).rejects.toThrow('not finished');
  await turn('GOAL: done');
  await until({ state: 'reported-done' });
  await stored('The child has finished', { from: 'child' });
  await stored('Look around', { subagent: 'helper' });
  await stored('Review the uncommitted changes');
  await stored(continuationOf(goal()));
  await stored(restated(goal(), 'Keep the old form'));
  expect(await propose()).toEqual({
    objective: expect.stringMatching(/^Fix the login\n\n.*\n- Keep the old form$/),
    follows: goal().id,
  });
});

test('a goal waits while its agent can take no turn, and says why once there is a reason', async () => {
  const { say, emit, set, until, sent } = await start();
  await say('Fix the login');
  await emit({ type: 'readiness', notReady: { reason: null } });
  await set();
  await emit({ type: 'readiness', notReady: { reason: 'No hook waits.' } });
  await until({ state: 'needs-you', reason: 'No hook waits.', turns: 0 });
  expect(sent()).toHaveLength(1);
  await emit({ type: 'readiness', notReady: null });
  await until({ state: 'active', turns: 1 });
});
