/** What the pages that report on one session share: a heading, and rows with a label each. */

import { cleanLine } from '../../terminal/clean.ts';
import { type Style, span } from '../../terminal/styled.ts';
import { textWidth } from '../../terminal/width.ts';
import { fit, wrap } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import type { Body } from '../core/page.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { gapOf, textBody } from '../widgets/body.ts';
import { hang } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';

export type ReportRow = [label: string, text: string, style?: Style];

interface Report {
  /** The session's name follows it. */
  title: string;
  rows: ReportRow[];
  note?: string | undefined;
}

export function reportBody(
  scene: Scene,
  { session, scroll }: { session: string; scroll: number },
  { title, rows, note }: Report,
): Body {
  const width = inside(scene.size.columns);
  const name = cleanLine(recordOf(scene, session)?.session.name ?? '');
  const widest = Math.max(0, ...rows.map(([label]) => textWidth(cleanLine(label))));
  const labelWidth = Math.min(widest, Math.floor(width / 3));
  const lines = rows.flatMap(([label, text, style]) =>
    hang([...fit([span(cleanLine(label), theme.quiet)], labelWidth), span('  ')], width, (room) =>
      wrap([span(cleanLine(text), style)], room),
    ),
  );
  if (note) lines.push(...(rows.length > 0 ? [[]] : []), ...wrap([span(cleanLine(note))], width));
  const head = [[span(`${title} `, theme.quiet), span(name, theme.strong)], ...gapOf(scene)];
  return textBody(head, lines, scroll, layoutOf(scene).body);
}
