import { describeTasks } from '../model/background.ts';
import { plural, shortPath } from '../model/format.ts';
import { isFinished, isPursued, pinToAccept } from '../model/goal.ts';
import type { SessionRecord } from '../model/overview.ts';
import { cleanLine, revealLine } from '../terminal/clean.ts';
import { type Line, span } from '../terminal/styled.ts';
import { wrap } from '../terminal/wrap.ts';
import { describeGrant } from './grants/wording.ts';
import { recordOf, type Scene } from './scene.ts';
import { describeSettings, MEANINGS, NETWORK_MEANINGS } from './session/settings.ts';
import { theme } from './theme.ts';
import type { FocusOn } from './view.ts';

type Confirming = FocusOn<'confirm'>;

const VERBS = {
  loosen: 'Allow more in',
  compact: 'Compact',
  interrupt: 'Interrupt',
  stop: 'Stop',
  remove: 'Remove',
  clear: 'Clear the goal of',
  open: 'Open',
  'stop-background': 'Stop this in',
};

export function confirmationQuestion(scene: Scene, focus: Confirming): string {
  if (focus.deed === 'unpause') return 'End the pause?';
  if (focus.deed === 'revoke') return 'Revoke this grant?';
  if (focus.deed === 'repin') return 'Accept the pinned file?';
  return `${VERBS[focus.deed]} ${cleanLine(recordOf(scene, focus.session)?.session.name ?? '')}?`;
}

/** What the person is about to cause. */
export function confirmationLines(scene: Scene, focus: Confirming): Line[] {
  const wrapped = (text: string) => wrap([span(text)], scene.size.columns - 2);
  if (focus.deed === 'unpause')
    return wrapped(
      'Grants allow again, and at once approve the waiting requests that they cover. Goals go on.',
    );
  if (focus.deed === 'revoke')
    return [[span(revealLine(describeGrant(focus.grant)), theme.strong)], ...wrapped('It ends for good.')];
  const record = recordOf(scene, focus.session);
  return record ? wrapped(consequence(focus, record)) : [];
}

function consequence(
  focus: Extract<Confirming, { session: string }>,
  { session, outbox }: SessionRecord,
): string {
  const { goal } = session;
  const andGoal = goal && isPursued(goal) ? ' The goal pauses.' : '';
  const tasks = revealLine(describeTasks(session.background ?? []));
  const andTasks = tasks && ` This also ends ${tasks}.`;
  switch (focus.deed) {
    case 'stop-background':
      return `${focus.task.kind === 'command' ? 'It ends' : 'It calls off'} ${revealLine(describeTasks([focus.task]))}, and all else goes on.`;
    case 'open':
      return `Reeve lets go of its agent${tasks && `, which ends ${tasks}`}.`;
    case 'clear':
      if (goal && isFinished(goal)) return 'It moves to the archive, with its evidence.';
      return `It ends for good, with its grants, and moves to the archive.${session.turn ? ' The running turn goes on.' : ''}`;
    case 'repin': {
      const pin = shortPath((goal && pinToAccept(goal)) ?? '', { cwd: session.cwd });
      return `The goal resumes, and its checks trust this as it is now, whatever the agent wrote there: ${revealLine(pin)}`;
    }
    case 'loosen': {
      const { access, approvals } = focus.settings;
      const level = access ?? approvals;
      const meaning = level ? MEANINGS[level] : NETWORK_MEANINGS.on;
      return `${session.turn ? 'After this turn' : 'From now on'}: ${describeSettings(focus.settings)}. ${meaning}`;
    }
    case 'compact':
      return `The agent replaces its context with a summary${session.turn ? ', once this turn ends' : ''}.`;
    case 'interrupt':
      if (!session.turn && (andGoal || tasks))
        return andGoal ? andGoal.trim() + andTasks : `It ends ${tasks}.`;
      return `The turn ends now, and queued messages are held.${andGoal}${andTasks}`;
    case 'stop':
      return `${session.turn ? 'The turn and the agent end now' : 'The agent ends'}. You can resume it later.${andGoal}${andTasks}`;
    case 'remove': {
      const messages = outbox.length > 0 ? ` and ${plural(outbox.length, 'undelivered message')}` : '';
      const files = session.worktree
        ? 'Its worktree and branch go too, unless anything in them is uncommitted or unmerged.'
        : 'Its files stay.';
      return `It stops, and Reeve forgets its transcript${messages} for good. ${files}`;
    }
  }
}
