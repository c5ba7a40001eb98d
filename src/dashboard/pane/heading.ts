import { basename } from 'node:path';
import { describeBrowser } from '../../model/browser.ts';
import {
  describeFew,
  formatClock,
  formatCostOf,
  formatTokens,
  formatTotal,
  shortPath,
} from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import { describeRights } from '../../model/mode-wording.ts';
import type { Mode, Session } from '../../model/session.ts';
import type { Spent } from '../../model/spending.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { joined, type Line, type Span, span } from '../../terminal/styled.ts';
import { lineWidth, spread, truncate } from '../../terminal/wrap.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { stateOf } from '../machines/machines.ts';
import { packed } from '../widgets/packed.ts';
import { DOT, theme } from '../widgets/theme.ts';
import type { Pane } from './pane.ts';

const MOST_FACT_ROWS = 3;

/** Which session this is, and the mode that its agent reports. */
export function headingLines(
  { scene, reading, focused }: Pane,
  session: Session,
  width: number,
  height: number,
): Line[] {
  const { home } = stateOf(scene, hostOf(session.id));
  const { subagent } = reading;
  const { context, mode } = session;
  const name = [
    span(
      cleanLine(session.name),
      focused === 'transcript' ? { ...theme.person, inverse: true } : theme.strong,
    ),
    ...(subagent ? [span(' › ', theme.quiet), span(cleanLine(subagent.name), theme.strong)] : []),
  ];
  const title = [...name, ...placeOf(session, home, width - lineWidth(name))];
  const usage = context
    ? [span(`${formatTokens(context.used)} of ${formatTokens(context.size)}`, theme.quiet)]
    : [];
  const fitsUsage = lineWidth(title) + lineWidth(usage) < width;
  const agent = session.profile ? `${session.profile} (${session.agent})` : session.agent;
  const facts = mode ? modeFacts(agent, mode, home) : [quiet(agent), quiet('mode not yet reported')];
  return [
    spread(title, fitsUsage ? usage : [], width),
    ...factLines(facts, width, Math.min(height - 1, MOST_FACT_ROWS)),
    ...lostLines(session),
    ...originLines(scene, session, width),
    ...costLines(session, width),
  ].slice(0, height);
}

/** A worktree's path is long and ends in the session's name, so where it would be cut, its repository says more. */
function placeOf({ cwd, worktree }: Session, home: string | undefined, width: number): Line {
  const place = (text: string) => [span(`  ${cleanLine(text)}`, theme.quiet)];
  const path = place(shortPath(cwd, { home }));
  return worktree && lineWidth(path) > width ? place(`${basename(worktree.source)} worktree`) : path;
}

/** Whose work it does, who does work for it, and whom it has relieved. */
function originLines(scene: Scene, { parent, task, settings, fallbacks }: Session, width: number): Line[] {
  const last = fallbacks?.at(-1);
  const facts = [
    parent
      ? `child of ${recordOf(scene, parent)?.session.name ?? 'a removed session'}`
      : task && `task ${task.backlog}/${task.id}`,
    !parent && settings.delegate && `delegates, ${settings.delegate} at a time`,
    settings.browser && cleanLine(describeBrowser(settings.browser)),
    last && `took over at ${last.from}'s usage limit, ${formatClock(last.at, scene.now)}`,
  ];
  return packed(
    facts.flatMap((fact) => (fact ? [[quiet(fact)]] : [])),
    DOT,
    width,
  );
}

function lostLines({ lostVariables = [] }: Session): Line[] {
  if (lostVariables.length === 0) return [];
  return [[span(cleanLine(`Lost its variables ${describeFew(lostVariables)}`), theme.attention)]];
}

/** What it has spent, and who pays for that. */
function costLines(session: Session, width: number): Line[] {
  const { billing } = session;
  const spending = spendingLines(session);
  if (!billing) return spending;
  const payer = span(
    cleanLine(`billed to ${billing.payer}`),
    billing.warning ? theme.attention : theme.quiet,
  );
  const together = joined([payer, ...spending.flat()], DOT);
  return lineWidth(together) <= width ? [together] : [[payer], ...spending];
}

function spendingLines(session: Session): Line[] {
  const { tokens, turn, turnSpent } = session;
  if (!tokens) return [];
  const cost = (spent: Omit<Spent, 'tokens'>) => (spent.costUsd === null ? '' : `, ${formatCostOf(spent)}`);
  const all = `${formatTotal(tokens)} tokens${cost(session)}`;
  if (!turnSpent) return [[quiet(all)]];
  const which = turn && turnSpent.startedAt >= turn.startedAt ? 'this turn' : 'last turn';
  return [[quiet(`${all} · ${which} ${formatTotal(turnSpent.tokens)}${cost(turnSpent)}`)]];
}

/**
 * Rows break between facts, so that `no network` is never read as `network`. The model goes last
 * where that saves a row, or where not all fit: it gives way to what the agent may touch.
 */
function factLines(facts: Span[], width: number, height: number): Line[] {
  const modelLast = [...facts.slice(1), ...facts.slice(0, 1)];
  const inRows = (order: Span[]) =>
    packed(
      order.map((fact) => [fact]),
      DOT,
      width,
    );
  const [usual, other] = [inRows(facts), inRows(modelLast)];
  const lines = other.length < usual.length ? other : usual;
  return lines.length <= height ? lines : [truncate(joined(modelLast, DOT), width)];
}

function modeFacts(agent: string, mode: Mode, home: string | undefined): Span[] {
  const beyondDefault = (text: string) => span(cleanLine(text), theme.attention);
  return [
    quiet(`${agent} ${mode.model} ${mode.effort ?? ''}`),
    ...(mode.plan ? [span('plan mode', theme.strong)] : []),
    (mode.access === 'full' ? beyondDefault : quiet)(describeRights(mode)),
    ...sandboxFact(mode),
    mode.network ? beyondDefault('network') : quiet('no network'),
    ...mode.addDirs.map((directory) => beyondDefault(`+${shortPath(directory, { home })}`)),
  ];
}

/** Full access says it all, and an older supervisor does not say. */
function sandboxFact({ access, sandboxed }: Mode): Span[] {
  return access === 'full' || sandboxed === undefined ? [] : [quiet(sandboxed ? 'sandbox' : 'no sandbox')];
}

function quiet(text: string): Span {
  return span(cleanLine(text), theme.quiet);
}
