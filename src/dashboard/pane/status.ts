import type { SessionRecord } from '../../model/overview.ts';
import type { SessionState } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { keyOf } from '../actions/lookup.ts';
import { plural } from '../format.ts';
import type { Scene } from '../scene.ts';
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

/** What the session is doing, and what happens next. */
export function statusLines(scene: Scene, record: SessionRecord, width: number): Line[] {
  const { state, compactQueued } = record.session;
  const mark = STATE_MARKS[state];
  const text = `${describe(scene, record)}${compactQueued ? ' · compacts when next idle' : ''}`;
  const style = state === 'failed' || state === 'needs-you' ? mark.style : theme.quiet;
  return wrap([span(text, style)], width - 2).map((row, index) => [
    index === 0 ? mark : span(' '),
    span(' '),
    ...row,
  ]);
}

function describe(scene: Scene, { session, requests }: SessionRecord): string {
  const { state, turn, failure, workingSubagents } = session;
  const resume = keyOf(scene, 'session.resume');
  if (turn?.phase === 'interrupting') return 'Interrupting · waiting for the agent to stop';
  switch (state) {
    case 'failed':
      return `${cleanLine(failure ?? 'Failed.')} · ${resume} resumes`;
    case 'stopped':
      return `Stopped · ${resume} or a message resumes it`;
    case 'starting':
      return 'Starting the agent';
    case 'needs-you':
      return requests.length > 0 && scene.view.focus.type !== 'approval'
        ? `Waits for you · ${keyOf(scene, 'inbox.focus')} to answer`
        : 'Waits for you';
    case 'idle':
      return `Idle · ${keyOf(scene, 'session.steer')} sends a message`;
    case 'working':
      if (turn?.purpose === 'compact') return 'Compacting · messages go out afterwards';
      return workingSubagents > 0 ? `Working with ${plural(workingSubagents, 'sub-agent')}` : 'Working';
  }
}
