/** What the help opens with in the list and the transcript: enough for a day's work. */
import { SessionState } from '../../model/session.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import type { Essentials } from '../core/page.ts';
import { STATE_MARKS, STATE_WORDS } from '../session/states.ts';
import { packed } from '../widgets/packed.ts';
import { theme } from '../widgets/theme.ts';

export const ESSENTIALS: Essentials = [
  ['inbox.focus', 'Go to what needs you next'],
  ['session.add', 'Start a session'],
  ['list.open', 'Read the selected session'],
  ['session.steer', 'Write to it'],
  ['session.interrupt', 'Interrupt it'],
  ['diff.open', 'See what it has changed'],
  ['session.land', 'Land its work'],
  ['session.archive', 'Archive it, or bring it back'],
  ['shell.open', 'Open a shell in its directory'],
  ['palette.open', 'Find any other command'],
];

/** What the marks in the list mean. */
export function legendLines(width: number): Line[] {
  const entry = (mark: Span, words: string) => [mark, span(` ${words}`, theme.quiet)];
  const states = SessionState.options.map((state) => entry(STATE_MARKS[state], STATE_WORDS[state]));
  return packed(
    [
      ...states,
      entry(span('?', theme.attention), 'ended with a question'),
      entry(span('62%'), 'of its context is used'),
    ],
    span('  '),
    width,
  );
}
