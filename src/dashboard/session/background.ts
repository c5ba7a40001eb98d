/** What an agent has left running or has scheduled: in its pane, and as things to stop. */

import { describeWhen } from '../../model/background.ts';
import type { Session } from '../../model/session.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { truncate } from '../../terminal/wrap.ts';
import { theme } from '../widgets/theme.ts';

export function backgroundLines(
  { background = [] }: Session,
  now: number,
  width: number,
  height: number,
): Line[] {
  const shown = background.length > height ? background.slice(0, Math.max(0, height - 1)) : background;
  const more = background.length - shown.length;
  const lines = shown.map((task) => [
    span(`& ${describeWhen(task, now)}  `, theme.working),
    span(revealLine(task.text), theme.quiet),
  ]);
  const rest =
    more > 0 ? [[span(`& ${more}${shown.length > 0 ? ' more' : ''} in the background`, theme.working)]] : [];
  return [...lines, ...rest].slice(0, height).map((line) => truncate(line, width));
}
