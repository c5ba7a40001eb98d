/** What the palette offers for rounds of review by another agent. */

import { hostOf } from '../../model/host.ts';
import { isUnderReview, mostRoundsOf, type ReviewWishes } from '../../model/review-rounds.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { call, notify } from '../core/change.ts';
import { matches } from '../list/rows.ts';
import { agentsOn } from '../machines/known-agents.ts';
import type { PaletteChoice, Topic } from '../palette/topics.ts';
import { agentName } from '../session/settings.ts';

export function whyNoRounds({ reviewRounds }: Session): string | null {
  return isUnderReview(reviewRounds) ? 'It is being reviewed already.' : null;
}

function choice({ id }: Session, wishes: ReviewWishes): PaletteChoice {
  const { agent, fix } = wishes;
  const done = () => notify('done', `${agent} reviews it, once it is not at work.`);
  return {
    kind: 'value',
    title: cleanLine(fix ? `${agent}, and fix` : agent),
    detail: fix
      ? `Its findings go to the session, for up to ${mostRoundsOf(wishes)} rounds.`
      : 'It reviews once, and changes nothing.',
    label: '',
    outcome: { effect: call('review/start', { session: id, wishes }, { done }) },
  };
}

export const REVIEWERS: Topic = {
  title: 'Reviewer for',
  needs: 'agents',
  offer({ view, session, typed }) {
    const agents = agentsOn(view, hostOf(session.id));
    if (agents.status !== 'found') return agents.status === 'failed' ? agents.reason : 'Looking for agents…';
    const isOwn = (name: string) => Number(name === agentName(session));
    return agents.reports
      .filter(({ status }) => status === 'ready')
      .sort((a, b) => isOwn(a.name) - isOwn(b.name))
      .flatMap(({ name: agent }) => [choice(session, { agent }), choice(session, { agent, fix: true })])
      .filter(({ title }) => matches(typed, title));
  },
};
