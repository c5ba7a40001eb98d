/** Tokens and cost as two tables, newest first. A window too narrow for both shows one at a time. */

import type { Result } from '../../api/methods.ts';
import { formatCost, formatMoment, formatTokens } from '../../model/format.ts';
import { contextPercent } from '../../model/session.ts';
import { addSpent, NOTHING_SPENT, type Spent } from '../../model/spending.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { inside } from '../core/layout.ts';
import type { Body } from '../core/page.ts';
import { layoutOf, type Scene, selectedRecord } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import type { FocusOn } from '../core/view.ts';
import { isAnyConnected } from '../machines/machines.ts';
import { theme } from '../widgets/theme.ts';

export type UsageReport = Result<'usage/read'>;

interface Table {
  /** Stays while the rows scroll. */
  head: Line[];
  rows: Line[];
}

const CELL_WIDTHS = [11, 7, 7, 9, 9];
const TABLE_WIDTH = CELL_WIDTHS.reduce((sum, width) => sum + width);
const COLUMN_WIDTH = 52;
const HEAD_ROWS = 3;

export function showsBothTables({ size }: Scene): boolean {
  return size.columns >= 2 * COLUMN_WIDTH;
}

export function usageBody(scene: Scene, focus: FocusOn<'usage'>): Body {
  const width = showsBothTables(scene) ? COLUMN_WIDTH : scene.size.columns;
  if (!focus.usage) {
    const waiting = isAnyConnected(scene) ? 'Loading…' : 'It loads once the supervisor is back.';
    return { width, columns: [[[span(waiting, theme.quiet)]]], top: 0, below: 0, height: 1 };
  }
  const { body } = layoutOf(scene);
  const both = { turn: byTurn(scene, focus.usage, inside(width)), day: byDay(focus.usage) };
  const tables = showsBothTables(scene) ? [both.turn, both.day] : [both[focus.by]];
  const most = Math.max(0, ...tables.map(({ head, rows }) => head.length + rows.length - body));
  const top = clamp(focus.scroll, 0, most);
  const columns = tables.map(({ head, rows }) => [...head, ...rows.slice(top)].slice(0, body));
  return { width, columns, top, below: most - top, height: Math.max(1, body - HEAD_ROWS) };
}

function byTurn(scene: Scene, { turns }: UsageReport, width: number): Table {
  const session = selectedRecord(scene)?.session;
  const title = [span('By turn', theme.strong), span(`  ${cleanLine(session?.name ?? '')}`)];
  if (!session?.tokens) return empty(title);
  const withContext = (cell: string) => (width >= TABLE_WIDTH ? [cell] : []);
  const total = figures({ tokens: session.tokens, costUsd: session.costUsd });
  return {
    head: [
      title,
      row(['started', 'in', 'out', 'cost', ...withContext('context')], theme.quiet),
      row(['in all', ...total], theme.strong),
    ],
    rows: turns.toReversed().map((turn) => {
      const context = turn.context ? `${contextPercent(turn.context)}%` : '';
      return row([formatMoment(turn.startedAt), ...figures(turn), ...withContext(context)]);
    }),
  };
}

function byDay({ days }: UsageReport): Table {
  const title = [span('By day', theme.strong), span('  all sessions')];
  if (days.length === 0) return empty(title);
  return {
    head: [
      title,
      row(['day', 'in', 'out', 'cost'], theme.quiet),
      row(['in all', ...figures(days.reduce<Spent>(addSpent, NOTHING_SPENT))], theme.strong),
    ],
    rows: days.toReversed().map((day) => row([day.day, ...figures(day)])),
  };
}

function empty(title: Line): Table {
  return { head: [title, [span('No tokens have been reported yet.', theme.quiet)]], rows: [] };
}

function figures({ tokens, costUsd }: Spent): string[] {
  return [
    formatTokens(tokens.input),
    formatTokens(tokens.output),
    costUsd === null ? '–' : formatCost(costUsd),
  ];
}

function row(cells: string[], style?: Style): Line {
  const padded = cells.map((cell, index) => {
    const width = CELL_WIDTHS[index] ?? 0;
    return index === 0 ? cell.padEnd(width) : cell.padStart(width);
  });
  return [span(padded.join(''), style)];
}
