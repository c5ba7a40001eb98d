import type { Line, Span } from '../../terminal/styled.ts';
import { lineWidth, wrap } from '../../terminal/wrap.ts';

/** Rows break between the parts, and within one only if it is wider than a row. */
export function packed(parts: Line[], gap: Span, width: number): Line[] {
  const rows: Line[] = [];
  for (const part of parts) {
    const longer = rows.length > 0 && [...(rows.at(-1) ?? []), gap, ...part];
    if (longer && lineWidth(longer) <= width) rows.splice(-1, 1, longer);
    else rows.push(part);
  }
  return rows.flatMap((row) => wrap(row, width));
}
