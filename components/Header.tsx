import { keepLast } from '../src/dashboard/core/memo.ts';
import { layoutOf, type Scene } from '../src/dashboard/core/scene.ts';
import { serverOffer } from '../src/dashboard/import/background-servers.ts';
import { describePause, reachSpans } from '../src/dashboard/machines/machine-lines.ts';
import { liveRecords, unarchivedRecords } from '../src/dashboard/machines/machines.ts';
import { waitingCount } from '../src/dashboard/pane/outbox-lines.ts';
import { needYou, STATE_MARKS } from '../src/dashboard/session/states.ts';
import { noticeLines } from '../src/dashboard/shell/layout.ts';
import { DOT, theme } from '../src/dashboard/widgets/theme.ts';
import { formatAge, formatCostOf, formatTotal } from '../src/model/format.ts';
import type { SessionRecord } from '../src/model/overview.ts';
import type { SessionState } from '../src/model/session.ts';
import { dayOf } from '../src/model/spending.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { joined, type Line, type Span, span } from '../src/terminal/styled.ts';
import { lineWidth, spread } from '../src/terminal/wrap.ts';
import { countNeeds } from './list/needs.ts';
import { Rows } from './Rows.tsx';
import { steady } from './steady.ts';

const STATES: SessionState[] = ['needs-you', 'failed', 'working', 'starting', 'idle', 'stopped'];
const NEARLY_USED_PERCENT = 80;

export const Header = steady(['stream', 'typing'], function Header({ scene }) {
  const { columns } = scene.size;
  // A strip has no footer, and an ignored key must still say so.
  const notice = layoutOf(scene).footer === 0 ? noticeLines(scene)[0] : undefined;
  return <Rows lines={[notice ?? fittingLine(scene, columns - 2)]} width={columns} />;
});

/** The fullest wording that fits. The counts and the banner are the last to go. */
function fittingLine(scene: Scene, width: number): Line {
  const name = span('reeve   ', theme.strong);
  const banner = [
    ...(scene.banner ? [span(cleanLine(scene.banner), theme.attention)] : []),
    ...(scene.purpose.type === 'watch' ? [span('only watching', theme.quiet)] : []),
  ];
  const withLimits = joined([...banner, ...limits(scene)], DOT);
  const everything = joined([...banner, ...spentToday(scene), ...limits(scene)], DOT);
  const inWords = counts(scene, 'words');
  const withNeeds = counts(scene, 'marks and needs');
  const inMarks = counts(scene, 'marks');
  const offer = serverOffer(scene);
  const offered = offer ? [span(offer.key, theme.person), span(` ${offer.text}`, theme.quiet)] : [];
  const before = (rest: Line) => [...offered, ...(offer && rest.length > 0 ? [DOT] : []), ...rest];
  const wordings: [Line, Line][] = [
    [[name, ...inWords], before(everything)],
    ...(offer ? [[inWords, before(withLimits)] satisfies [Line, Line]] : []),
    [[name, ...inWords], everything],
    [inWords, everything],
    [[name, ...withNeeds], everything],
    [withNeeds, everything],
    [inWords, withLimits],
    [withNeeds, withLimits],
    [inMarks, everything],
    [inMarks, withLimits],
    [inWords, banner],
  ];
  const fitting = wordings.find(([left, right]) => lineWidth(left) + lineWidth(right) < width);
  return fitting ? spread(...fitting, width) : [...inMarks, span('  '), ...banner];
}

const countStates = keepLast((records: SessionRecord[]) => ({
  states: STATES.map((state) => ({
    state,
    count: records.filter(({ session }) => session.state === state).length,
  })),
  // An idle session may still have something for the person.
  idle: countNeeds(records.filter(({ session }) => session.state === 'idle')).text,
  waiting: waitingCount(records.flatMap(({ outbox }) => outbox)),
}));

function counts(scene: Scene, wording: 'words' | 'marks and needs' | 'marks'): Line {
  const inMarks = wording !== 'words';
  const records = liveRecords(scene);
  const { states, idle, waiting } = countStates(records);
  const byState = states.flatMap(({ state, count }) => {
    const { text: mark, style } = STATE_MARKS[state];
    const words = state === 'needs-you' ? needYou(count) : state;
    const needs = state === 'idle' && idle && wording !== 'marks' ? ` (${idle})` : '';
    return count > 0 ? [span((inMarks ? `${mark} ${count}` : `${count} ${words}`) + needs, style)] : [];
  });
  const stale = unarchivedRecords(scene).length - records.length;
  const unlisted = scene.source.overview?.unlisted;
  const pause = describePause(scene, inMarks ? 'all paused' : 'grants and goals paused');
  return joined(
    [
      ...reachSpans(scene, inMarks),
      ...(pause ? [span(pause, theme.attention)] : []),
      ...byState,
      ...(unlisted ? [span(`loading ${unlisted} more`, theme.quiet)] : []),
      ...(stale > 0 ? [span(`${stale} stale`, theme.quiet)] : []),
      ...(waiting ? [span(waiting, theme.attention)] : []),
    ],
    inMarks ? span('  ') : DOT,
  );
}

function spentToday({ source, now }: Scene): Span[] {
  const today = source.overview?.today;
  if (today?.day !== dayOf(now)) return [];
  const { tokens, costUsd } = today;
  if (costUsd) return [span(`${formatCostOf(today)} today`, theme.quiet)];
  return tokens.input + tokens.output > 0 ? [span(`${formatTotal(tokens)} tokens today`, theme.quiet)] : [];
}

function limits({ source, now }: Scene): Span[] {
  const current =
    source.overview?.rateLimits.filter(({ resetsAt }) => resetsAt === null || resetsAt > now) ?? [];
  return current.map(({ agent, usedPercent, resetsAt, isOverage }) => {
    const text = `${cleanLine(agent)} ${isOverage ? 'in paid overage' : `limit ${Math.round(usedPercent)}%`}`;
    if (!isOverage && usedPercent < NEARLY_USED_PERCENT) return span(text, theme.quiet);
    const reset = resetsAt === null ? '' : `, resets in ${formatAge(Math.max(60_000, resetsAt - now))}`;
    return span(text + reset, theme.attention);
  });
}
