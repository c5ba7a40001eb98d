/** The list's lines that are no session: its title, a group's heading, and the word on what is out of sight. */

import { keyOf, withAdvice } from '../../src/dashboard/core/lookup.ts';
import { recordsOf, type Scene } from '../../src/dashboard/core/scene.ts';
import { type Group, isFiltered, listedGroups } from '../../src/dashboard/list/groups.ts';
import { listWindow, type OutOfSight } from '../../src/dashboard/list/window.ts';
import { DOT, theme } from '../../src/dashboard/widgets/theme.ts';
import { plural } from '../../src/model/format.ts';
import { isWhole, type SessionRecord } from '../../src/model/overview.ts';
import { cleanLine } from '../../src/terminal/clean.ts';
import { editorText } from '../../src/terminal/editor/editor.ts';
import { joined, type Line, type Span, span } from '../../src/terminal/styled.ts';
import { keepEnd, lineWidth, spread } from '../../src/terminal/wrap.ts';
import { countNeeds } from './needs.ts';

/** The first that fits, or else the last. */
function fullest(wordings: Line[], width: number): Line {
  return wordings.find((line) => lineWidth(line) <= width) ?? wordings.at(-1) ?? [];
}

export function titleLine(scene: Scene, width: number): Line {
  const { filter, marked, archiveOrder, archive } = scene.view;
  const { above, below } = listWindow(scene);
  const found = listedGroups(scene).reduce((sum, { records }) => sum + records.length, 0);
  const marks = marked.length > 0 ? [span(`${marked.length} marked`, theme.person)] : [];
  const more = [
    span([above > 0 && `↑ ${above}`, below > 0 && `↓ ${below}`].filter(Boolean).join('  '), theme.quiet),
  ];
  if (isFiltered(scene)) {
    const query = span(`/${cleanLine(editorText(filter))}`, theme.person);
    const count = span(`  ${found} of ${recordsOf(scene).length}`, theme.quiet);
    return spread([...marks.flatMap((mark) => [mark, DOT]), query, count], more, width);
  }
  const title = span('Sessions', theme.quiet);
  const fact = `${archiveOrder.length} archived`;
  const archived = (text: string) => (archiveOrder.length > 0 ? [span(text, theme.quiet)] : []);
  const backlog = backlogProgress(scene);
  const wordings = [
    [
      title,
      ...marks,
      ...backlog,
      ...archived(withAdvice(scene, fact, 'list.archive', archive ? 'hides' : 'shows')),
    ],
    [title, ...marks, ...backlog, ...archived(fact)],
    [...marks, ...backlog, ...archived(fact)],
    ...(backlog.length > 0 ? [[...marks, ...backlog]] : []),
  ].map((parts) => joined(parts, DOT));
  return spread(fullest(wordings, width - lineWidth(more) - 1), more, width);
}

/** `b backlog 2/5`, while one is under way: how many of its tasks are done. */
function backlogProgress(scene: Scene): Span[] {
  const counts = scene.source.overview?.backlog?.counts ?? {};
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const style = counts['needs-you'] || counts.failed ? theme.attention : theme.working;
  const text = `${keyOf(scene, 'backlog.open')} backlog ${counts.done ?? 0}/${total}`.trimStart();
  return total > 0 ? [span(text, style)] : [];
}

export function emptyLine(scene: Scene): Line {
  const none = isWhole(scene.source.overview) ? 'None matches' : 'None so far';
  const text = isFiltered(scene)
    ? `${none}. ${keyOf(scene, 'list.unfilter')} shows all.`
    : 'All are archived.';
  return [span(text, theme.quiet)];
}

/** `1 asking, 2 new`, and for less room `3 for you`. Both are empty if none needs the person. */
function describeNeeds(records: SessionRecord[]): Record<'full' | 'short', Span[]> {
  const { text: full, total } = countNeeds(records);
  const short = `${total} for you`;
  const line = (text: string) => (total > 0 ? [span(text, theme.attention)] : []);
  return { full: line(full), short: line(short.length < full.length ? short : full) };
}

/** A folded one speaks for its sessions. */
export function groupHeading({ spoken, view }: Scene, group: Group, width: number): Line {
  const { repository, isArchive, isFolded, records } = group;
  const name = cleanLine([isArchive && 'Archived', repository].filter(Boolean).join(' in '));
  const marked = new Set(isFolded ? view.marked : []);
  const markCount = marked.size > 0 ? records.filter(({ session }) => marked.has(session.id)).length : 0;
  const marks = markCount > 0 ? [span(`${markCount} marked`, theme.person)] : [];
  const { full, short } = describeNeeds(isFolded ? records : []);
  if (spoken) {
    const size = span(`${plural(records.length, 'session')}${isFolded ? ', folded' : ''}`);
    return joined([span(name), size, ...full, ...marks], span(', '));
  }
  const sign = span(isFolded ? '+ ' : '▾ ', theme.quiet);
  const size = span(isFolded ? ` (${records.length})` : '', theme.quiet);
  const room = width - lineWidth([sign, size]);
  const wordings = [[...marks, ...full], [...marks, ...short], short.length > 0 ? short : marks];
  const note = fullest(
    wordings.map((parts) => joined(parts, DOT)),
    room - lineWidth([span(name)]) - 1,
  );
  const left = width - lineWidth([sign]) - (note.length > 0 ? lineWidth(note) + 1 : 0);
  const title = span(keepEnd(name, Math.max(2, left)), isArchive ? theme.quiet : theme.strong);
  // The size goes before the name is cut.
  return spread([sign, ...fullest([[title, size], [title]], left)], note, width);
}

export function outOfSightLine(scene: Scene, { above, below, unlisted }: OutOfSight, width: number): Line {
  const [up, down] = scene.spoken ? ['Above:', 'Below:'] : ['↑', '↓'];
  // Without a filter, it is a new session that waits for the person's hand to rest.
  const places = [
    [up, above],
    [down, below],
    [isFiltered(scene) ? 'Filtered out:' : 'Just added:', unlisted],
  ] as const;
  const byPlace = places
    .filter(([, records]) => records.length > 0)
    .map(([place, records]) => ({ place: span(`${place} `, theme.attention), ...describeNeeds(records) }));
  const inWording = (wording: 'full' | 'short') =>
    byPlace.flatMap((each, index) => [span(index > 0 ? '  ' : ''), each.place, ...each[wording]]);
  const together = [
    ...describeNeeds([...above, ...below, ...unlisted]).short,
    span(' out of sight', theme.attention),
  ];
  return fullest([inWording('full'), inWording('short'), together], width);
}
