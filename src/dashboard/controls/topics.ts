/** What the palette offers for each of a session's settings, and for what to review. */

import type { AgentReport } from '../../model/agent.ts';
import { LIMITS } from '../../model/limits.ts';
import { MEANINGS } from '../../model/mode-wording.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { describeReview, type ReviewTarget } from '../../model/review.ts';
import { Access, Approvals, type Session, type Settings } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import type { ActionResult } from '../core/action.ts';
import { call, notify } from '../core/change.ts';
import { matches } from '../list/rows.ts';
import { type PaletteChoice, type Topic, type TopicInput, typedChoice } from '../palette/topics.ts';
import {
  CHILD_COUNTS,
  changeSettings,
  loosens,
  NETWORK_MEANINGS,
  SANDBOX_MEANINGS,
  upcoming,
} from '../session/settings.ts';
import { askToLoosen } from './confirmations.ts';

export const TOPICS = {
  access: {
    title: 'Access for',
    offer: (asked) =>
      values(asked, Access.options, upcoming(asked.session, 'access'), (access) => ({ access }), MEANINGS),
  },
  approvals: {
    title: 'Approvals for',
    offer: (asked) =>
      values(
        asked,
        Approvals.options.filter((value) => value !== 'auto' || asked.session.capabilities.autoApprovals),
        upcoming(asked.session, 'approvals'),
        (approvals) => ({ approvals }),
        MEANINGS,
      ),
  },
  sandbox: { title: 'Sandbox for', offer: sandboxes },
  network: { title: 'Network for', offer: networks },
  delegate: { title: 'Children at once for', offer: childCounts },
  model: { title: 'Model for', needs: 'models', offer: fromModels(models) },
  effort: { title: 'Effort for', needs: 'models', offer: fromModels(efforts) },
  branch: {
    title: 'Branch to review against, in',
    offer: ({ record, typed }) =>
      typed
        ? [typedChoice(`Review against ${typed}`, review(record, { type: 'branch', base: typed }))]
        : 'Type a branch, such as main.',
  },
  commit: {
    title: 'Commit to review, in',
    offer: ({ record, typed }) =>
      typed
        ? [typedChoice(`Review ${typed}`, review(record, { type: 'commit', commit: typed }))]
        : 'Type a commit, such as HEAD.',
  },
} satisfies Record<string, Topic>;

function sandboxes(asked: TopicInput): PaletteChoice[] | string {
  const { session } = asked;
  if (upcoming(session, 'access') === 'full') return 'Full access has no sandbox. Lower it first.';
  if (session.capabilities.enforcement === 'sandbox')
    return 'This agent always has one, short of full access.';
  if (!session.capabilities.optionalSandbox) return 'Reeve cannot confine the commands of this agent.';
  const current = upcoming(session, 'sandbox') ? 'on' : 'off';
  return values(asked, ['on', 'off'], current, (value) => ({ sandbox: value === 'on' }), SANDBOX_MEANINGS);
}

function networks(asked: TopicInput): PaletteChoice[] | string {
  if (upcoming(asked.session, 'access') === 'full')
    return 'Full access includes the network. Lower it first.';
  const current = upcoming(asked.session, 'network') ? 'on' : 'off';
  return values(asked, ['off', 'on'], current, (value) => ({ network: value === 'on' }), NETWORK_MEANINGS);
}

function childCounts(asked: TopicInput): PaletteChoice[] | string {
  const { session, typed } = asked;
  const now = session.settings.delegate ?? 0;
  const wanted = /^\d+$/.test(typed) ? Number(typed) : now;
  if (wanted > LIMITS.children) return `A session has at most ${LIMITS.children} children.`;
  const word = (count: number) => (count === 0 ? 'off' : String(count));
  const counts = [...new Set([...CHILD_COUNTS, now, wanted])].sort((a, b) => a - b).map(word);
  const search = { ...asked, typed: typed === '0' ? 'off' : typed };
  return values(search, counts, word(now), (value) => ({ delegate: Number(value) || 0 }));
}

function fromModels(
  offer: (asked: TopicInput, listed: AgentReport['models']) => PaletteChoice[] | string,
): Topic['offer'] {
  return (asked) => {
    const { agents } = asked;
    if (agents.status === 'unknown') return 'Asking the agent for its models…';
    return offer(asked, (agents.status === 'found' && agents.reports[0]?.models) || []);
  };
}

function models(asked: TopicInput, listed: AgentReport['models']): PaletteChoice[] | string {
  const ids = listed.map(({ id }) => id);
  if (ids.length > 0) return values(asked, ids, upcoming(asked.session, 'model'), (model) => ({ model }));
  return unlisted(asked, 'model');
}

function efforts(asked: TopicInput, listed: AgentReport['models']): PaletteChoice[] | string {
  const model = listed.find(({ id }) => id === upcoming(asked.session, 'model'));
  if (!model) return unlisted(asked, 'effort');
  if (model.efforts.length === 0) return `${cleanLine(model.id)} has no levels of effort.`;
  return values(asked, model.efforts, upcoming(asked.session, 'effort'), (effort) => ({ effort }));
}

function unlisted({ session, typed }: TopicInput, key: 'model' | 'effort'): PaletteChoice[] | string {
  if (typed === '') return `The agent lists no ${key}s. Type one.`;
  return [typedChoice(`Use ${typed}`, choose(session, { [key]: typed }))];
}

/** What was typed in full goes first, ahead of the longer names that hold it. */
function values<T extends string>(
  { session, typed }: TopicInput,
  all: readonly T[],
  current: string | undefined,
  settingsFor: (value: T) => Settings,
  meanings?: Record<NoInfer<T>, string>,
): PaletteChoice[] {
  return all
    .filter((value) => matches(typed, value))
    .sort((a, b) => Number(b === typed) - Number(a === typed))
    .map((value) => ({
      kind: 'value',
      title: cleanLine(value),
      detail: meanings?.[value],
      label: value === current ? 'now' : '',
      outcome: choose(session, settingsFor(value)),
    }));
}

/** Typing and Enter lead here, so more freedom takes one further key that stands alone. */
function choose(session: Session, settings: Settings): ActionResult {
  return loosens(session, settings)
    ? askToLoosen(session.id, settings)
    : { effect: changeSettings(session, settings) };
}

export function reviewObstacle({ capabilities }: Session): string | null {
  return capabilities.enforcement === 'none'
    ? 'This agent cannot be made read-only. Ask for a review in a message.'
    : null;
}

export function review({ session, outbox }: SessionRecord, target: ReviewTarget): ActionResult {
  const text = describeReview(target);
  if (outbox.some((message) => message.review && message.text === text))
    return 'That review is in the outbox already.';
  const done = () => notify('done', `Queued: ${text}.`);
  return (
    reviewObstacle(session) ?? { effect: call('session/review', { session: session.id, target }, { done }) }
  );
}
