import { keyOf, withAdvice } from '../src/dashboard/core/lookup.ts';
import type { Scene } from '../src/dashboard/core/scene.ts';
import { rowAtCursor } from '../src/dashboard/list/rows.ts';
import { stateOf, whoIsAway } from '../src/dashboard/machines/machines.ts';
import { type Pane, transcriptOf } from '../src/dashboard/pane/pane.ts';
import { paneLayout } from '../src/dashboard/pane/pane-layout.ts';
import { contentOf, queryOf, termsOf, transcriptWindow } from '../src/dashboard/pane/reading.ts';
import { searchStatus } from '../src/dashboard/pane/search-page.ts';
import { markMatches } from '../src/dashboard/transcript/matches.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { plural } from '../src/model/format.ts';
import { hostOf } from '../src/model/host.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { type Line, span, toAnsi } from '../src/terminal/styled.ts';
import { lineWidth, spread, truncate } from '../src/terminal/wrap.ts';
import { Block, Part, Rows, rowText } from './Rows.tsx';

const PICKED = toAnsi([span('▌', theme.person)]);
const BLANK: Line = [];
const QUERY_WIDTH = 16;

export function MessagePane({ pane }: { pane: Pane }) {
  const { columns, rows } = pane.size;
  const { heading, transcriptRows, outbox } = paneLayout(pane);
  return (
    <Part width={columns} height={rows}>
      <Rows lines={heading} width={columns} />
      <Part width={columns} height={transcriptRows}>
        <Transcript pane={pane} width={columns} />
      </Part>
      <Rows lines={[...statusWithMore(pane), ...outbox]} width={columns} />
    </Part>
  );
}

function Transcript({ pane, width }: { pane: Pane; width: number }) {
  const { items } = contentOf(pane);
  if (items.length === 0) return <Rows lines={[[span(placeholder(pane), theme.quiet)]]} width={width} />;
  const { picked } = pane.reading;
  const terms = termsOf(pane);
  const rows = transcriptWindow(pane).rows.map(({ index, text }) => {
    const margin = text && items[index]?.seq === picked ? PICKED : ' ';
    return margin + rowText(markMatches(text ?? BLANK, terms), width - 1);
  });
  return <Block rows={rows} />;
}

function placeholder(pane: Pane): string {
  if (!pane.record) return foldedNote(pane.scene);
  if (transcriptOf(pane)) return 'Nothing has been said yet.';
  const machine = hostOf(pane.record.session.id);
  return stateOf(pane.scene, machine).reach.status !== 'away'
    ? 'Loading…'
    : `The transcript loads once ${whoIsAway(machine)} is back.`;
}

function foldedNote(scene: Scene): string {
  const row = rowAtCursor(scene);
  if (row?.type !== 'heading') return '';
  return withAdvice(scene, `${plural(row.group.records.length, 'session')}, folded`, 'list.open', 'unfolds');
}

function statusWithMore(pane: Pane): Line[] {
  const { status, width } = paneLayout(pane);
  const last = status.at(-1);
  const place = whereabouts(pane);
  if (!last || place.length === 0) return status;
  const fits = lineWidth(last) + lineWidth(place) < width;
  return status.with(-1, spread(fits ? last : withoutAdvice(last), place, width));
}

/** Advice that is cut short would only puzzle. */
function withoutAdvice(line: Line): Line {
  return line.map((part) => ({ ...part, text: part.text.replace(/ · [^·]*$/, '') }));
}

function whereabouts(pane: Pane): Line {
  const { focus } = pane.scene.view;
  const { atEnd } = transcriptWindow(pane);
  const query = cleanLine(queryOf(pane));
  if (query !== '' && focus.type !== 'search') {
    const count = span(` ${searchStatus(pane)}${atEnd ? '' : ' ↓'}`, theme.strong);
    return [...truncate([span(`/${query}`, theme.person)], QUERY_WIDTH), count];
  }
  if (atEnd) return [];
  const isReading = pane.focused === 'transcript' && focus.type === 'pane';
  return [span(`↓ more below${isReading ? ` · ${keyOf(pane.scene, 'transcript.end')}` : ''}`, theme.strong)];
}
