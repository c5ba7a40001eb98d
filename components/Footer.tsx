import { inside } from '../src/dashboard/core/layout.ts';
import { type Hint, hintsOf } from '../src/dashboard/core/lookup.ts';
import { focusedPage } from '../src/dashboard/core/page.ts';
import { hasNoSessions, layoutOf } from '../src/dashboard/core/scene.ts';
import { noticeLines } from '../src/dashboard/shell/layout.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { type Line, span } from '../src/terminal/styled.ts';
import { lineWidth } from '../src/terminal/wrap.ts';
import { Rows } from './Rows.tsx';
import { steady } from './steady.ts';

/** More would not be read, however wide the window is. */
const MOST_HINTS = 8;
/** In less, Tab's hint would push out the help's. */
const ROOM_FOR_NEXT = 32;

/** The keys that work now, or a notice in their place. */
export const Footer = steady(['stream'], function Footer({ scene }) {
  const { footer } = layoutOf(scene);
  const { columns } = scene.size;
  if (footer === 0) return null;
  const lines = scene.view.notice
    ? noticeLines(scene)
    : [
        fittingHints(
          hintsOf(scene),
          inside(columns),
          hasNoSessions(scene) || focusedPage(scene).keepsLastHint === true,
        ),
      ];
  return <Rows lines={lines.slice(0, footer)} width={columns} />;
});

/** Drops hints from the end, but keeps the way to what needs the person and to all the other keys, and where wanted the way out. */
function fittingHints(hints: Hint[], width: number, keepsWayOut: boolean): Line {
  const help = hints.find(({ label }) => label === 'help');
  const next = width >= ROOM_FOR_NEXT ? hints.find(({ id }) => id === 'inbox.focus') : undefined;
  const kept = [next, help, !help || keepsWayOut ? hints.at(-1) : undefined];
  const gap = width >= 100 ? '   ' : '  ';
  for (let count = Math.min(hints.length, MOST_HINTS); ; count -= 1) {
    const line = hints
      .filter((hint, index) => index < count || kept.includes(hint))
      .flatMap(({ key, label }, index) => [
        span(index > 0 ? gap : ''),
        span(key, theme.person),
        span(` ${label}`, theme.quiet),
      ]);
    if (count <= 1 || lineWidth(line) <= width) return line;
  }
}
