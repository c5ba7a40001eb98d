/** The step between a form and its effect, where the consequences are read before a key decides. */

import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { READABLE_WIDTH } from '../inbox/request-lines.ts';
import { hangText } from '../indent.ts';
import { inside, layoutOf } from '../layout.ts';
import type { Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import { type Page, textPage } from './page.ts';

export function pageToReview(
  scene: Scene,
  title: string,
  scroll: number,
  rowsOf: (width: number) => Line[],
): Page {
  const width = inside(scene.size.columns);
  const rows =
    width < READABLE_WIDTH ? wrap([span('Too narrow to read', theme.quiet)], width) : rowsOf(width);
  const head = [[span(title, { ...theme.attention, ...theme.strong })]];
  return textPage(head, rows, scroll, layoutOf(scene).body);
}

/** Null unless it can be read. The end coming into sight makes it another content. */
export function contentOnPage(scene: Scene, page: Page | null, content: unknown): string | null {
  if (!page || page.height === 0 || inside(scene.size.columns) < READABLE_WIDTH) return null;
  return `${JSON.stringify(content)} ${page.below === 0 ? 'end' : 'part'}`;
}

export function warningLines(warnings: string[], width: number): Line[] {
  return warnings.flatMap((text) => hangText(span('! ', theme.attention), [span(text)], width));
}
