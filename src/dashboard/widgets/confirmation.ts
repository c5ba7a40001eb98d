/** The step between a form and its effect, where the consequences are read before a key decides. */

import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import { keyOf } from '../core/lookup.ts';
import { bodyOf } from '../core/page.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import type { HavingVerbs } from '../core/view.ts';
import { type TextBody, textBody } from './body.ts';
import { hangText } from './indent.ts';
import { theme } from './theme.ts';

/** Narrower text cannot be read well enough to decide on it. */
export const READABLE_WIDTH = 18;

export function confirmationBody(
  scene: Scene,
  title: string,
  scroll: number,
  rowsOf: (width: number) => Line[],
): TextBody {
  const width = inside(scene.size.columns);
  const rows =
    width < READABLE_WIDTH ? wrap([span('Too narrow to read', theme.quiet)], width) : rowsOf(width);
  const head = [[span(title, { ...theme.attention, ...theme.strong })]];
  return textBody(head, rows, scroll, layoutOf(scene).body);
}

function isReadable(scene: Scene): boolean {
  return Boolean(bodyOf(scene)?.height) && inside(scene.size.columns) >= READABLE_WIDTH;
}

/** Null unless it can be read. The end coming into sight makes it another content. */
export function contentToConfirm(scene: Scene, content: unknown): string | null {
  return isReadable(scene) ? `${JSON.stringify(content)} ${bodyOf(scene)?.below ? 'part' : 'end'}` : null;
}

/** Why it cannot be decided yet, if it cannot. */
export function whyUnread(scene: Scene, prefix: HavingVerbs<'read-on'>): string | null {
  if (!isReadable(scene)) return 'Enlarge the window to read it.';
  return bodyOf(scene)?.below ? `Read to the end first: ${keyOf(scene, `${prefix}.read-on`)}.` : null;
}

export function warningLines(warnings: string[], width: number): Line[] {
  return warnings.flatMap((text) => hangText(span('! ', theme.attention), [span(text)], width));
}
