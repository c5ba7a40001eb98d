import type { SessionRecord } from '../../model/overview.ts';
import type { Session, SessionState } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { inboxKey, withAdvice } from '../actions/lookup.ts';
import { plural } from '../format.ts';
import { asksForTrust } from '../inbox/inbox.ts';
import type { Scene } from '../scene.ts';
import { waitingChanges } from '../settings.ts';
import { theme } from '../theme.ts';

/** Each state has a shape of its own, so none depends on colour. */
export const STATE_MARKS: Record<SessionState, Span> = {
  'needs-you': span('◆', theme.attention),
  failed: span('✗', theme.bad),
  starting: span('◌', theme.working),
  working: span('●', theme.working),
  idle: span('○'),
  stopped: span('■', theme.quiet),
};

export const STATE_WORDS: Record<SessionState, string> = {
  'needs-you': 'waiting for you',
  failed: 'failed',
  starting: 'starting',
  working: 'working',
  idle: 'idle',
  stopped: 'stopped',
};

/** What the session is doing, and what happens next. */
export function statusLines(scene: Scene, record: SessionRecord, width: number): Line[] {
  const { state } = record.session;
  const mark = STATE_MARKS[state];
  if (scene.source.reach.status === 'away')
    return wrap([span(`${mark.text} Last known: ${STATE_WORDS[state]}`, theme.quiet)], width);
  const text = [describe(scene, record), ...whatWaits(record.session)].join(' · ');
  const style = state === 'failed' || state === 'needs-you' ? mark.style : theme.quiet;
  return wrap([span(text, style)], width - 2).map((row, index) => [
    index === 0 ? mark : span(' '),
    span(' '),
    ...row,
  ]);
}

function whatWaits(session: Session): string[] {
  const changes = waitingChanges(session);
  return [
    ...(session.compactQueued ? ['compacts when next idle'] : []),
    ...(changes ? [`${session.turn ? 'after this turn' : 'from the next turn'}: ${changes}`] : []),
  ];
}

/** The reason then stands right above the status. */
function endsWithFailure({ source: { transcript }, view }: Scene, { id, failure }: Session): boolean {
  return (
    transcript?.session === id && view.reading.anchor === null && transcript.items.at(-1)?.text === failure
  );
}

function describe(scene: Scene, { session, requests }: SessionRecord): string {
  const { state, turn, failure, workingSubagents } = session;
  if (turn?.phase === 'interrupting') return 'Interrupting · waiting for the agent to stop';
  switch (state) {
    case 'failed':
      return withAdvice(
        scene,
        failure && !endsWithFailure(scene, session) ? cleanLine(failure) : 'Failed',
        'session.resume',
        'resumes',
      );
    case 'stopped':
      return withAdvice(scene, 'Stopped', 'session.resume', 'or a message resumes it');
    case 'starting':
      return 'Starting the agent';
    case 'needs-you': {
      const fact = requests.some(asksForTrust) ? 'Not started yet' : 'Waits for you';
      return requests.length > 0 && inboxKey(scene) ? `${fact} · ${inboxKey(scene)} to answer` : fact;
    }
    case 'idle':
      return withAdvice(scene, 'Idle', 'session.steer', 'sends a message');
    case 'working':
      if (turn?.purpose === 'compact') return 'Compacting · messages go out afterwards';
      if (turn?.purpose === 'review') return 'Reviewing, read-only · messages go out afterwards';
      return workingSubagents > 0 ? `Working with ${plural(workingSubagents, 'sub-agent')}` : 'Working';
  }
}
