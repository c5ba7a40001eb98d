/** The palette's second step: a choice about one session, which a feature words. */

import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import type { ActionResult } from '../core/action.ts';
import { call, type Effect } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import type { Agents } from '../machines/known-agents.ts';
import { agentName } from '../session/settings.ts';

export interface PaletteChoice {
  kind: 'command' | 'session' | 'hit' | 'value';
  title: string;
  detail?: string | undefined;
  /** A command's key, if that leads to it from where the palette was opened, or else what or where it is. */
  label: string;
  outcome: ActionResult;
}

export interface Topic {
  /** The session's name follows it. */
  title: string;
  /** The agents of the session's machine, or the models of its own agent. */
  needs?: 'agents' | 'models';
  /** A text in place of choices says why there are none. */
  offer(asked: TopicInput): PaletteChoice[] | string;
}

export interface OpenTopic extends Topic {
  session: string;
  /** The session's own agent or profile, for its models. */
  agents: Agents;
}

export interface TopicInput {
  view: View;
  record: SessionRecord;
  session: Session;
  agents: Agents;
  typed: string;
  now: number;
}

export function findModels(topic: OpenTopic, session: Session): Effect {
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

export function typedChoice(title: string, outcome: ActionResult): PaletteChoice {
  return { kind: 'value', title: cleanLine(title), label: '', outcome };
}

export function topicChoices(
  scene: Scene,
  { offer, session, agents }: OpenTopic,
  typed: string,
): PaletteChoice[] | string {
  const { view, now } = scene;
  const record = recordOf(scene, session);
  return record
    ? offer({ view, record, session: record.session, agents, typed, now })
    : 'That session was removed.';
}
