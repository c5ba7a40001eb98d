import { keyOf } from '../src/dashboard/actions/lookup.ts';
import { layoutOf } from '../src/dashboard/layout.ts';
import { selectedMachine, stateOf, whoIsAway } from '../src/dashboard/machines/machines.ts';
import { paneOf } from '../src/dashboard/pane/pane.ts';
import { queryOf, termsOf, transcriptOf, transcriptWindow } from '../src/dashboard/pane/reading.ts';
import { searchStatus } from '../src/dashboard/pane/search.ts';
import { type Scene, selectedRecord } from '../src/dashboard/scene.ts';
import { theme } from '../src/dashboard/theme.ts';
import { markMatches } from '../src/dashboard/transcript/matches.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { type Line, span, toAnsi } from '../src/terminal/styled.ts';
import { spread, truncate } from '../src/terminal/wrap.ts';
import { Part, Row, Rows } from './Rows.tsx';

const PICKED = toAnsi([span('▌', theme.person)]);
const BLANK: Line = [];
const QUERY_WIDTH = 16;

export function MessagePane({ scene }: { scene: Scene }) {
  const { paneWidth, body } = layoutOf(scene);
  const { heading, transcriptRows, outbox } = paneOf(scene);
  return (
    <Part width={paneWidth} height={body}>
      <Rows lines={heading} width={paneWidth} />
      <Part width={paneWidth} height={transcriptRows}>
        <Transcript scene={scene} width={paneWidth} />
      </Part>
      <Rows lines={[...statusWithMore(scene), ...outbox]} width={paneWidth} />
    </Part>
  );
}

function Transcript({ scene, width }: { scene: Scene; width: number }) {
  const items = transcriptOf(scene)?.items;
  if (!items?.length) return <Rows lines={[[span(placeholder(scene), theme.quiet)]]} width={width} />;
  const { picked } = scene.view.reading;
  return transcriptWindow(scene).rows.map(({ index, line, text }) => {
    const seq = items[index]?.seq;
    const margin = text && seq === picked ? PICKED : ' ';
    const marked = markMatches(text ?? BLANK, termsOf(scene));
    return <Row key={`${seq} ${line}`} line={marked} width={width - 1} margin={margin} />;
  });
}

function placeholder(scene: Scene): string {
  if (!selectedRecord(scene)) return '';
  if (transcriptOf(scene)) return 'Nothing has been said yet.';
  const machine = selectedMachine(scene);
  return stateOf(scene, machine).reach.status !== 'away'
    ? 'Loading…'
    : `The transcript loads once ${whoIsAway(machine)} is back.`;
}

function statusWithMore(scene: Scene): Line[] {
  const { status, width } = paneOf(scene);
  const last = status.at(-1);
  const place = whereabouts(scene);
  return last && place.length > 0 ? status.with(-1, spread(last, place, width)) : status;
}

function whereabouts(scene: Scene): Line {
  const { pane, focus } = scene.view;
  const { atEnd } = transcriptWindow(scene);
  const query = cleanLine(queryOf(scene));
  if (query !== '' && focus.type !== 'search') {
    const count = span(` ${searchStatus(scene)}${atEnd ? '' : ' ↓'}`, theme.strong);
    return [...truncate([span(`/${query}`, theme.person)], QUERY_WIDTH), count];
  }
  if (atEnd) return [];
  const isReading = pane === 'transcript' && focus.type === 'pane';
  return [span(`↓ more below${isReading ? ` · ${keyOf(scene, 'transcript.end')}` : ''}`, theme.strong)];
}
