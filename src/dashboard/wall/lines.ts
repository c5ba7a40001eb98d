/** What the wall says, apart from the transcripts. */

import { describeFew } from '../../model/format.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { truncate, wrap } from '../../terminal/wrap.ts';
import type { Scene } from '../core/scene.ts';
import { shortSummary } from '../inbox/inbox.ts';
import { machinesOf, whoIsAway } from '../machines/machines.ts';
import { DOT, theme } from '../widgets/theme.ts';

/** Only says what is asked. The bar shows all of a request, and nothing is decided by a tile. */
export function tileRequestLines({ session, requests }: SessionRecord, width: number, most: number): Line[] {
  const [request] = requests;
  if (!request) return [];
  const rows = wrap(
    [
      span(requests.length > 1 ? `◆ 1 of ${requests.length} ` : '◆ ', theme.attention),
      span(request.danger ? 'dangerous: ' : '', { ...theme.bad, ...theme.strong }),
      span(revealLine(shortSummary(request, session.cwd)), theme.attention),
    ],
    width,
  );
  if (rows.length <= most) return rows;
  const last = [...(rows[most - 1] ?? []), span('…', theme.attention)];
  return [...rows.slice(0, most - 1), truncate(last, width)].slice(0, most);
}

/** Those with a request are named first, where no other name can push them out. */
export function moreLine(more: readonly SessionRecord[]): Line {
  const names = (records: readonly SessionRecord[]) =>
    cleanLine(describeFew(records.map(({ session }) => session.name)));
  const asking = more.filter(({ requests }) => requests.length > 0);
  const others = more.filter(({ requests }) => requests.length === 0);
  return [
    span(`${more.length} more`, theme.strong),
    ...(asking.length > 0 ? [DOT, span(`◆ ${names(asking)}`, theme.attention)] : []),
    ...(others.length > 0 ? [DOT, span(names(others), theme.quiet)] : []),
  ];
}

export function whyEmpty(scene: Scene): string {
  const unheard = machinesOf(scene).flatMap(({ isHeard, name }) => (isHeard ? [] : whoIsAway(name)));
  if (unheard.length > 0) return `Waiting for ${unheard.join(', ')}…`;
  return scene.view.wall?.chosen.length
    ? 'Its sessions have been removed.'
    : 'No session works or needs you. Each gets a tile once it does.';
}
