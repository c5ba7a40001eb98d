/** The palette's second step: the values of one setting, what to review or to stop, or who takes over. */

import type { AgentReport } from '../../model/agent.ts';
import { describeWhen } from '../../model/background.ts';
import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { Access, Approvals, type Session, type Settings } from '../../model/session.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import type { Outcome } from '../actions/action.ts';
import { call, type Effect } from '../change.ts';
import { matches } from '../list/rows.ts';
import { type Agents, agentsOn } from '../machines/known-agents.ts';
import { handoffFocus } from '../moves/handoff.ts';
import { recordOf, type Scene } from '../scene.ts';
import { askToStop } from '../session/background.ts';
import { review } from '../session/review.ts';
import {
  agentName,
  changeSettings,
  loosens,
  MEANINGS,
  NETWORK_MEANINGS,
  upcoming,
} from '../session/settings.ts';
import type { View } from '../view.ts';
import type { Choice } from './palette.ts';

export type TopicName =
  'access' | 'approvals' | 'network' | 'model' | 'effort' | 'branch' | 'commit' | 'handoff' | 'background';

export interface Topic {
  name: TopicName;
  session: string;
  /** The session's own agent or profile, for its models. */
  agents: Agents;
}

interface Asked {
  view: View;
  record: SessionRecord;
  session: Session;
  agents: Agents;
  typed: string;
  now: number;
}

/** A text in place of choices says why there are none. */
type Offer = (asked: Asked) => Choice[] | string;

export const TOPICS: Record<TopicName, { title: string; needsModels?: true; offer: Offer }> = {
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
        Approvals.options,
        upcoming(asked.session, 'approvals'),
        (approvals) => ({ approvals }),
        MEANINGS,
      ),
  },
  network: { title: 'Network for', offer: networks },
  model: { title: 'Model for', needsModels: true, offer: fromModels(models) },
  effort: { title: 'Effort for', needsModels: true, offer: fromModels(efforts) },
  handoff: { title: 'Agent that takes over from', offer: successors },
  background: { title: 'What to stop in', offer: backgroundTasks },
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
};

export function topicChoices(
  scene: Scene,
  { name, session, agents }: Topic,
  typed: string,
): Choice[] | string {
  const record = recordOf(scene, session);
  if (!record) return 'That session was removed.';
  return TOPICS[name].offer({
    view: scene.view,
    record,
    session: record.session,
    agents,
    typed,
    now: scene.now,
  });
}

export function findModels(topic: Topic, session: Session): Effect {
  const know = ({ view: { focus } }: Scene, agents: Agents) =>
    focus.type === 'palette' && focus.topic === topic
      ? { focus: { ...focus, topic: { ...topic, agents } } }
      : {};
  return call(
    'agent/list',
    { only: agentName(session) },
    {
      on: hostOf(session.id),
      done: (scene, reports) => know(scene, { status: 'found', reports }),
      failed: (scene, reason) => know(scene, { status: 'failed', reason }),
    },
  );
}

/** Its own agent goes last, as that may be the one at its limit. */
function successors({ view, session, typed }: Asked): Choice[] | string {
  const agents = agentsOn(view, hostOf(session.id));
  if (agents.status !== 'found')
    return agents.status === 'failed' ? cleanLine(agents.reason) : 'Looking for agents…';
  const rank = ({ name, status }: AgentReport) =>
    status === 'ready' ? Number(name === agentName(session)) : 2;
  return agents.reports
    .filter(({ name }) => matches(typed, name))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name, status, advice }) => ({
      kind: 'value',
      title: cleanLine(name),
      label: name === agentName(session) ? 'now' : '',
      outcome:
        status === 'ready'
          ? { focus: handoffFocus(view, session.id, name) }
          : cleanLine(advice ?? 'It is not ready.'),
    }));
}

function backgroundTasks({ session: { id, turn, background = [] }, typed, now }: Asked): Choice[] | string {
  if (background.length === 0) return 'Nothing is left in the background.';
  const each = background.map(
    (task): Choice => ({
      kind: 'value',
      title: revealLine(task.text),
      label: describeWhen(task, now),
      outcome: { focus: askToStop(id, task) },
    }),
  );
  const all = typedChoice('All of them', { focus: { type: 'confirm', session: id, deed: 'interrupt' } });
  return [...each, ...(turn ? [] : [all])].filter(({ title }) => matches(typed, title));
}

function networks(asked: Asked): Choice[] | string {
  if (upcoming(asked.session, 'access') === 'full')
    return 'Full access includes the network. Lower it first.';
  const current = upcoming(asked.session, 'network') ? 'on' : 'off';
  return values(asked, ['off', 'on'], current, (value) => ({ network: value === 'on' }), NETWORK_MEANINGS);
}

function fromModels(offer: (asked: Asked, listed: AgentReport['models']) => Choice[] | string): Offer {
  return (asked) => {
    const { agents } = asked;
    if (agents.status === 'unknown') return 'Asking the agent for its models…';
    return offer(asked, (agents.status === 'found' && agents.reports[0]?.models) || []);
  };
}

function models(asked: Asked, listed: AgentReport['models']): Choice[] | string {
  const ids = listed.map(({ id }) => id);
  if (ids.length > 0) return values(asked, ids, upcoming(asked.session, 'model'), (model) => ({ model }));
  return unlisted(asked, 'model');
}

function efforts(asked: Asked, listed: AgentReport['models']): Choice[] | string {
  const model = listed.find(({ id }) => id === upcoming(asked.session, 'model'));
  if (!model) return unlisted(asked, 'effort');
  if (model.efforts.length === 0) return `${cleanLine(model.id)} has no levels of effort.`;
  return values(asked, model.efforts, upcoming(asked.session, 'effort'), (effort) => ({ effort }));
}

function unlisted({ session, typed }: Asked, key: 'model' | 'effort'): Choice[] | string {
  if (typed === '') return `The agent lists no ${key}s. Type one.`;
  return [typedChoice(`Use ${typed}`, choose(session, { [key]: typed }))];
}

/** What was typed in full goes first, ahead of the longer names that hold it. */
function values<T extends string>(
  { session, typed }: Asked,
  all: readonly T[],
  current: string | undefined,
  settingsFor: (value: T) => Settings,
  meanings?: Record<NoInfer<T>, string>,
): Choice[] {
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

function typedChoice(title: string, outcome: Outcome): Choice {
  return { kind: 'value', title: cleanLine(title), label: '', outcome };
}

/** Typing and Enter lead here, so more freedom takes one further key that stands alone. */
function choose(session: Session, settings: Settings): Outcome {
  return loosens(session, settings)
    ? { focus: { type: 'confirm', session: session.id, deed: 'loosen', settings } }
    : { effect: changeSettings(session, settings) };
}
