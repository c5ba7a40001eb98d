/** Takes an objective from what the person has said in a session. No model is asked, so nothing is put in their mouth. */

import { isFinished } from '../../model/goal.ts';
import { elide } from '../../model/item.ts';
import { HANDOFF_OPENING } from '../../model/message.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { describesReview } from '../../model/review.ts';
import type { Store } from '../../store/store.ts';
import { rememberedSpan } from '../runtime/remembered.ts';
import { withoutBrief } from './policy/brief.ts';

const READ_MESSAGES = 200;
const FIRST_LENGTH = 8000;
const LATER_LENGTH = 1200;
const LATER_MESSAGES = 8;

/** A command for the agent or the shell. A path has a second slash. */
const COMMAND = /^(!|\/[\w:-]+(\s|$))/;
const NUDGE =
  /^([\s.,!?]|hi|hello|yes|yep|no|ok|okay|sure|please|thanks|thank you|continue|proceed|go on|go ahead|keep going)*$/i;
const LONGEST_NUDGE = 40;

export function proposeGoal(store: Store, record: SessionRecord): { objective: string; follows?: string } {
  const { name, goal } = record.session;
  if (goal && !isFinished(goal))
    throw new Problem('conflict', `${name} has a goal that is not finished. Resume it, or clear it first.`);
  const [first, ...later] = new Set(textsOfPerson(store, record).map(wishIn).filter(Boolean));
  if (!first)
    throw new Problem(
      'usage',
      `${name} has no message of yours that says what to do. Send one, or give an objective with \`reeve goal set\`.`,
    );
  const listed = later
    .slice(-LATER_MESSAGES)
    .map((text) => `- ${elide(text, LATER_LENGTH).replaceAll('\n', ' ')}`);
  const rest = ['', 'I said this afterwards. Where it differs, the latest holds:', ...listed];
  return {
    objective: [elide(first, FIRST_LENGTH), ...(later.length > 0 ? rest : [])].join('\n'),
    follows: goal?.id,
  };
}

/** Without what was rewound or cleared, and with what still waits to go out. */
function textsOfPerson(store: Store, { session, outbox }: SessionRecord): string[] {
  const span = rememberedSpan(store, session);

  // A run's prompt is the person's, unless an agent has delegated it.
  const first = session.parent ? undefined : store.items.firstMessage(session.id, span);
  return [
    first ?? '',
    ...store.items.latestMessages(session.id, READ_MESSAGES, span).map(({ text }) => text),
    ...outbox.filter(({ from }) => !from).map(({ text }) => text),
  ];
}

/** Empty if it asks for nothing. A conversation that was imported does not say who wrote what, so the words must. */
function wishIn(message: string): string {
  const text = withoutBrief(message).trim();
  const isNudge = text.length <= LONGEST_NUDGE && NUDGE.test(text);
  const isReeves = text.startsWith(HANDOFF_OPENING) || describesReview(text);
  return isNudge || isReeves || COMMAND.test(text) ? '' : text;
}
