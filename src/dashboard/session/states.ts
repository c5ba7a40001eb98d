import type { SessionState } from '../../model/session.ts';
import { type Span, span } from '../../terminal/styled.ts';
import { theme } from '../widgets/theme.ts';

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

export function needYou(count: number): string {
  return count === 1 ? 'needs you' : 'need you';
}
