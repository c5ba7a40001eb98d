/** A session's goal with all that is known of it, or one of its earlier goals. */

import { formatMoment, formatSpan, plural, shortPath } from '../../model/format.ts';
import { type Goal, isFinished, turnsUsed, UNSANDBOXED_CHECKS } from '../../model/goal.ts';
import { describeBudgets, describeResult, resultOf } from '../../model/goal-wording.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { clean, cleanLine, reveal, revealLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { truncate, wrap, wrapExact } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import type { Body } from '../core/page.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { describeGrantState } from '../grants/grants-body.ts';
import { describeGrant } from '../grants/wording.ts';
import { limitStatus } from '../session/watchdogs.ts';
import { STATUS_MARKS } from '../transcript/summary-row.ts';
import { gapOf, textBody } from '../widgets/body.ts';
import { hang, hangText } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { betweenTurns, canResume, NEARLY_SPENT, stateSpan } from './summary.ts';

const LABEL_WIDTH = 10;
const FOLDED_ROWS = 4;
const BAR_WIDTH = 10;
const FIGURE_WIDTH = 17;

/** The archive, and then the present goal. */
export function goalsOf(scene: Scene, { session, archive }: FocusOn<'goal'>): Goal[] {
  const goal = recordOf(scene, session)?.session.goal;
  return [...(archive ?? []).filter(({ id }) => id !== goal?.id), ...(goal ? [goal] : [])];
}

export function shownGoal(scene: Scene, focus: FocusOn<'goal'>): Goal | undefined {
  const goals = goalsOf(scene, focus);
  return goals.find(({ id }) => id === focus.earlier) ?? goals.at(-1);
}

export function goalBody(scene: Scene, focus: FocusOn<'goal'>): Body {
  const record = recordOf(scene, focus.session);
  if (!record) return { lines: [] };
  const width = inside(scene.size.columns);
  const goals = goalsOf(scene, focus);
  const goal = shownGoal(scene, focus);
  const kind = goal && goal !== record.session.goal ? 'Earlier goal' : 'Goal';
  const head = [
    span(`${kind} of ${cleanLine(record.session.name)}  `, theme.strong),
    ...(goal ? [stateSpan(goal)] : []),
    span(goal && goals.length > 1 ? `  ${goals.indexOf(goal) + 1} of ${goals.length}` : '', theme.quiet),
  ];
  const nothing = focus.archive
    ? withAdvice(scene, 'It has had no goal', 'goal.follow', 'sets one')
    : 'Loading…';
  const rows = goal
    ? goalLines(scene, focus, record, goal, width)
    : wrap([span(nothing, theme.quiet)], width);
  return textBody([head], rows, focus.scroll, layoutOf(scene).body);
}

function fact(label: string, text: Line | string | null, width: number): Line[] {
  if (!text) return [];
  const line = typeof text === 'string' ? [span(clean(text))] : text;
  return hangText(span(label.padEnd(LABEL_WIDTH), theme.quiet), line, width);
}

function goalLines(
  scene: Scene,
  focus: FocusOn<'goal'>,
  record: SessionRecord,
  goal: Goal,
  width: number,
): Line[] {
  const { objective, reason, criteria, turnsWithoutProgress } = goal;
  const idleTurns = `none for ${plural(turnsWithoutProgress, 'turn')}`;
  const parts = [
    [
      ...fact('objective', [span(clean(objective), theme.strong)], width),
      ...fact('why', reason && [span(clean(reason), stateSpan(goal).style)], width),
      ...fact('next', goal === record.session.goal ? whatComesNext(scene, record, goal) : null, width),
    ],
    criteria.length > 0
      ? criteria.flatMap((_, index) => criterionLines(scene, goal, index, focus.unfolded, width))
      : fact('checks', "None, so only the agent's word ends it.", width),
    [
      ...budgetLines(goal, scene.now, width),
      ...fact('progress', turnsWithoutProgress > 0 ? [span(idleTurns, theme.attention)] : null, width),
    ],
    termLines(scene, record, goal, width),
    historyLines(goalsOf(scene, focus), goal, width),
  ];
  return parts.flatMap((part) => (part.length > 0 ? [...gapOf(scene), ...part] : []));
}

function whatComesNext(scene: Scene, { session, requests }: SessionRecord, goal: Goal): string {
  if (goal.stale)
    return withAdvice(
      scene,
      'The files have changed since, so its results may not hold',
      'goal.follow',
      'sets one that follows it',
    );
  if (goal.state === 'exhausted') {
    const ended = withAdvice(scene, 'Nothing: it has ended', 'goal.extend', 'extends it');
    return withAdvice(scene, ended, 'goal.follow', 'sets one that follows it');
  }
  if (isFinished(goal))
    return withAdvice(scene, 'Nothing: it has ended', 'goal.follow', 'sets one that follows it');
  if (goal.pausedWithAll) return 'It goes on when the pause of all grants and goals ends.';
  if (goal.state === 'paused')
    return withAdvice(scene, 'No further turn starts', 'goal.resume', 'resumes it');
  if (requests.length > 0) return 'It goes on once the request is answered.';
  if (canResume(goal))
    return withAdvice(scene, 'It waits for a message from you', 'goal.resume', 'resumes it without one');
  if (goal.state === 'needs-you') return 'It goes on once you have seen to that.';
  if (goal.phase.type === 'turn')
    return `Turn ${turnsUsed(goal)} is running.${goal.criteria.length > 0 ? ' Then Reeve checks the goal.' : ''}`;
  return (
    limitStatus(session, scene.now) ??
    betweenTurns(goal, scene.now) ??
    `Turn ${turnsUsed(goal) + 1} starts once your own messages have gone.`
  );
}

function criterionLines(scene: Scene, goal: Goal, index: number, unfolded: boolean, width: number): Line[] {
  const result = resultOf(goal, index);
  const { type, text } = goal.criteria[index] ?? { type: 'check', text: '' };
  const mark = result ? STATUS_MARKS[result.passed ? 'done' : 'failed'] : span('○ ', theme.quiet);
  const title = [
    span(type === 'check' ? `$ ${reveal(text)}` : clean(text)),
    span(`  ${describeResult(goal, index)}`, mark.style),
  ];
  return hang([mark], width, (room) => {
    const evidence = clean(result?.evidence ?? '').trimEnd();
    const layOut = type === 'check' ? wrapExact : wrap;
    const all = evidence === '' ? [] : layOut([span(evidence, theme.quiet)], room);
    const hidden = unfolded ? 0 : all.length - FOLDED_ROWS;
    const more = span(
      `… ${plural(hidden, 'line')} above · ${keyOf(scene, 'goal.evidence')} shows all`,
      theme.quiet,
    );
    return [...wrap(title, room), ...(hidden > 1 ? [truncate([more], room), ...all.slice(hidden)] : all)];
  });
}

function budgetLines(goal: Goal, now: number, width: number): Line[] {
  const hasBars = width >= LABEL_WIDTH + FIGURE_WIDTH + BAR_WIDTH;
  return describeBudgets(goal, now).flatMap(({ name, text, share }) => {
    const style = share >= NEARLY_SPENT ? theme.attention : undefined;
    if (!hasBars) return fact(name, [span(text, style)], width);
    const filled = Math.round(share * BAR_WIDTH);
    const bar = [span('━'.repeat(filled), style), span('┄'.repeat(BAR_WIDTH - filled), theme.quiet)];
    return fact(name, [span(text.padEnd(FIGURE_WIDTH), style), ...bar], width);
  });
}

function termLines(scene: Scene, { session }: SessionRecord, goal: Goal, width: number): Line[] {
  const { criteria, sandboxed, checkLimitMs, pins, reviewer } = goal;
  const has = (wanted: 'check' | 'statement') => criteria.some(({ type }) => type === wanted);
  const sandbox: Span = sandboxed
    ? span("They run in the session's sandbox.")
    : span(UNSANDBOXED_CHECKS, theme.attention);
  const judge = `${reviewer.agent ?? session.agent}, read-only, ${reviewer.network ? 'with' : 'no'} network`;
  const grants = scene.source.overview?.grants?.filter((grant) => grant.goal === goal.id) ?? [];
  return [
    ...fact(
      'checks',
      has('check') ? [sandbox, span(` Each may take ${formatSpan(checkLimitMs)}.`)] : null,
      width,
    ),
    ...fact(
      'pins',
      revealLine(pins.map(({ path }) => shortPath(path, { cwd: session.cwd })).join(', ')),
      width,
    ),
    ...fact('reviewer', has('statement') ? judge : null, width),
    ...grants.flatMap((grant) =>
      fact(
        'grant',
        [
          span(revealLine(describeGrant(grant))),
          span(`  ${revealLine(describeGrantState(scene, grant))}`, theme.quiet),
        ],
        width,
      ),
    ),
  ];
}

/** The goals before this one, newest first. */
function historyLines(goals: Goal[], goal: Goal, width: number): Line[] {
  return goals
    .slice(0, goals.indexOf(goal))
    .reverse()
    .map((earlier) =>
      truncate(
        [
          span((earlier.id === goal.follows ? 'follows' : 'earlier').padEnd(LABEL_WIDTH), theme.quiet),
          stateSpan(earlier),
          span(` ${formatMoment(earlier.endedAt ?? earlier.createdAt)}  `, theme.quiet),
          span(cleanLine(earlier.objective)),
        ],
        width,
      ),
    );
}
