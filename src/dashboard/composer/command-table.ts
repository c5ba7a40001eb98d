/** Reeve's slash commands, which are the same on every agent. Most only press one of the dashboard's actions. */

import { whyNotOwned } from '../../model/elsewhere.ts';
import type { ReviewTarget } from '../../model/review.ts';
import { review } from '../controls/topics.ts';
import type { ActionResult } from '../core/action.ts';
import { andThen, call, notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import { upcoming } from '../session/settings.ts';
import { askToClear } from './clear-command.ts';
import { type Command, type Invocation, press, ran } from './command.ts';
import { lookUp } from './command-look-up.ts';
import { handOver } from './draft.ts';
import { messageDelivery } from './message-draft.ts';
import { setByName } from './setting-command.ts';

export const COMMANDS: readonly Command[] = [
  { name: 'compact', does: 'Replace its context with a summary', takes: 'text', run: compact },
  { name: 'clear', does: 'Empty its context, and keep the transcript', run: askToClear },
  { name: 'model', does: 'Change its model', takes: 'word', argument: 'NAME', run: setting('model') },
  {
    name: 'effort',
    does: 'Change how hard it thinks',
    takes: 'text',
    argument: 'LEVEL',
    run: effort,
  },
  { name: 'plan', does: 'Turn plan mode on', takes: 'text', argument: 'TEXT', run: plan },
  { name: 'diff', does: 'Read its changes', run: press('diff.open') },
  { name: 'review', does: 'Have it review its changes', takes: 'word', argument: 'BRANCH', run: startReview },
  { name: 'rewind', does: 'Take back a turn', run: press('rewind.open') },
  { name: 'status', does: 'Show its model, access, context, cost and limits', run: press('status.open') },
  { name: 'mcp', does: 'Show how its MCP servers stand', run: press('mcp.open') },
];

/** Before the name of an agent's own command that one of Reeve's would hide. */
export const AGENTS_OWN = 'agent:';

export function commandNamed(name: string): Command | undefined {
  return COMMANDS.find((command) => command.name === name);
}

/** Reeve passes no instructions, and cannot tell every agent to compact. The agent's own command may do both. */
function compact(invocation: Invocation): ActionResult {
  const { scene, focus, record, text, argument } = invocation;
  const { id, turn, capabilities } = record.session;
  if (argument !== '' || !capabilities.compact) {
    const lack = capabilities.compact
      ? 'This agent takes no instructions for compacting. Send /compact alone.'
      : capabilities.compactCommand === false
        ? 'This agent cannot be asked to compact. /clear empties its context.'
        : 'This agent cannot be asked to compact, and lists no such command. It may still know it.';
    return lookUp(
      scene,
      { ...focus, mode: 'follow-up' },
      {
        name: 'compact',
        text,
        whyNot: () => lack,
        isFinal: capabilities.compact || capabilities.compactCommand === false,
      },
    );
  }
  const done = () => (turn ? notify('done', 'It compacts once this turn ends.') : {});
  return ran(invocation, { effect: call('session/compact', { session: id }, { done }) });
}

function setting(key: 'model' | 'effort'): Command['run'] {
  return (invocation) => {
    const { record, argument } = invocation;
    if (argument === '') return press(`session.${key}`)(invocation);
    const effect = setByName(record.session, key, argument);
    return ran(invocation, whyNotOwned(record.session) ?? { effect });
  };
}

/** With a text after the level, it is for that message alone. */
function effort(invocation: Invocation): ActionResult {
  const { scene, focus, record, argument } = invocation;
  const [, level, text] = /^(\S+)\s+(.+)$/s.exec(argument) ?? [];
  if (!text) return setting('effort')(invocation);
  const message = messageDelivery(scene, { ...focus, mode: 'follow-up' }, text, level);
  return (
    whyNotOwned(record.session) ??
    andThen(scene, handOver(scene, focus.session, message, true), focus.afterSend)
  );
}

function plan(invocation: Invocation): ActionResult {
  const { scene, focus, record, argument } = invocation;
  const { session } = record;
  if (argument === '' && upcoming(session, 'plan'))
    return `It is in plan mode already. ${keyOf(scene, 'composer.plan')} turns that off.`;
  if (argument === '' || !session.capabilities.plan) return press('session.plan')(invocation);
  // As a steer it would join a turn that is free to change things.
  const message = messageDelivery(scene, { ...focus, mode: 'follow-up' }, argument);
  const planned = handOver(
    scene,
    session.id,
    (sequel) =>
      call(
        'session/set',
        { session: session.id, settings: { plan: true } },
        { done: () => ({ effect: message(sequel) }), failed: sequel.failed },
      ),
    true,
  );
  return andThen(scene, planned, focus.afterSend);
}

const COMMIT = /^(?:[0-9a-f]{7,40}|HEAD(?:[~^]\d*)*)$/;

function startReview(invocation: Invocation): ActionResult {
  const { record, argument } = invocation;
  if (argument === '') return press('session.review')(invocation);
  const target: ReviewTarget = COMMIT.test(argument)
    ? { type: 'commit', commit: argument }
    : { type: 'branch', base: argument };
  return ran(invocation, review(record, target));
}
