/** Tokens and cost as two tables, newest first. A window too narrow for both shows one at a time. */

import type { Result } from '../../api/methods.ts';
import type { Source } from '../../api/source.ts';
import { formatCost, formatMoment, formatTokens } from '../../model/format.ts';
import { describeError } from '../../model/problem.ts';
import { contextPercent } from '../../model/session.ts';
import { addSpent, NOTHING_SPENT, type Spent, spentBy } from '../../model/spending.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { type ActionGroup, WATCHING, withFocus } from '../core/action.ts';
import { type Effect, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import type { Body, Page } from '../core/page.ts';
import { layoutOf, type Scene, selectedRecord } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { hasHosts, isAnyConnected, isConnected } from '../machines/machines.ts';
import { type PagingVerb, paging } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';

declare module '../core/view.ts' {
  interface PageStates {
    usage: { by: 'turn' | 'day'; scroll: number; usage: UsageReport | null };
  }
  interface ActionIds {
    usage: PagingVerb | 'open' | 'switch' | 'close';
  }
}

type UsageReport = Result<'usage/read'>;

interface Table {
  /** Stays while the rows scroll. */
  head: Line[];
  rows: Line[];
}

const CELL_WIDTHS = [11, 7, 7, 9, 9];
const TABLE_WIDTH = CELL_WIDTHS.reduce((sum, width) => sum + width);
const COLUMN_WIDTH = 52;
const HEAD_ROWS = 3;

function showsBothTables({ size }: Scene): boolean {
  return size.columns >= 2 * COLUMN_WIDTH;
}

function usageBody(scene: Scene, focus: FocusOn<'usage'>): Body {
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
  return {
    head: [
      title,
      row(['started', 'in', 'out', 'cost', ...withContext('context')], theme.quiet),
      totalRow(spentBy(session)),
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
      totalRow(days.reduce<Spent>(addSpent, NOTHING_SPENT)),
    ],
    rows: days.toReversed().map((day) => row([day.day, ...figures(day)])),
  };
}

/** It explains the `+` of the rows below it, whose cells have no room for a word. */
function totalRow(spent: Spent): Line {
  const total = row(['in all', ...figures(spent)], theme.strong);
  return spent.partialCost ? [...total, span(' partial', theme.quiet)] : total;
}

function empty(title: Line): Table {
  return { head: [title, [span('No tokens have been reported yet.', theme.quiet)]], rows: [] };
}

function figures({ tokens, costUsd, partialCost }: Spent): string[] {
  return [
    formatTokens(tokens.input),
    formatTokens(tokens.output),
    costUsd === null ? '–' : `${formatCost(costUsd)}${partialCost ? '+' : ''}`,
  ];
}

function row(cells: string[], style?: Style): Line {
  const padded = cells.map((cell, index) => {
    const width = CELL_WIDTHS[index] ?? 0;
    return index === 0 ? cell.padEnd(width) : cell.padStart(width);
  });
  return [span(padded.join(''), style)];
}

/** A call that names a session gives only the days of that one's machine. */
async function usageOf(source: Source, scene: Scene): Promise<UsageReport> {
  const { selected } = scene.view;
  if (selected === null || !isConnected(scene)) return source.call('usage/read', {});
  const own = source.call('usage/read', { session: selected });
  const [{ turns }, { days }] = await Promise.all([
    own,
    hasHosts(scene) ? source.call('usage/read', {}) : own,
  ]);
  return { turns, days };
}

function readUsage(scene: Scene): Effect {
  return ({ source }) =>
    usageOf(source, scene).then(
      (usage) =>
        ({ view: { focus, selected } }: Scene) =>
          focus.type === 'usage' && selected === scene.view.selected ? { focus: { ...focus, usage } } : {},
      (error: unknown) =>
        ({ view }: Scene) => ({
          ...notify('failed', describeError(error)),
          ...(view.focus.type === 'usage' ? { focus: PANE } : {}),
        }),
    );
}

const USAGE: ActionGroup = {
  title: 'Usage',
  serves: WATCHING,
  actions: [
    {
      id: 'usage.switch',
      keys: ['tab'],
      title: 'Switch between turns and days',
      hint: ({ view: { focus } }) => (focus.type === 'usage' && focus.by === 'turn' ? 'by day' : 'by turn'),
      run: withFocus('usage', (scene, focus) =>
        showsBothTables(scene)
          ? 'Both are shown.'
          : { focus: { ...focus, by: focus.by === 'turn' ? 'day' : 'turn', scroll: 0 } },
      ),
    },
    ...paging('usage', 'older'),
    {
      id: 'usage.close',
      keys: ['escape', 'u', 'q'],
      title: 'Close',
      hint: 'close',
      run: () => ({ focus: PANE }),
    },
  ],
};

export const usagePage: Page<'usage'> = {
  keymaps: [{ groups: [USAGE] }],
  openers: [
    {
      id: 'usage.open',
      keys: ['u'],
      title: 'Usage: tokens and cost, by turn and by day',
      serves: WATCHING,
      caution: 'last',
      palette: true,
      run: ({ view }) => ({
        focus: { type: 'usage', by: view.selected ? 'turn' : 'day', scroll: 0, usage: null },
      }),
    },
  ],
  errands: {
    read(scene) {
      const subject = JSON.stringify([scene.view.selected, scene.source.overview?.today, isConnected(scene)]);
      return isAnyConnected(scene) ? soon(subject, readUsage(scene)) : null;
    },
  },
  body: usageBody,
  wheel: { moves: 'usage' },
};
