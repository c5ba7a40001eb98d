import type { Command } from 'commander';
import { contextPercent } from '../../model/session.ts';
import { type Spent, spentBy } from '../../model/spending.ts';
import { define, printing, withSession } from '../core/command.ts';
import { withAllMachines } from '../core/machine.ts';
import type { Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

const COLUMNS = ['INPUT', 'OUTPUT', 'COST'];
const NOTHING = 'Nothing has been spent yet.';

export function addUsage(program: Command): void {
  define(program, {
    usage: 'usage [session]',
    summary: "tokens and cost by day, or a session's by turn; sub-agents included",
    example: 'reeve usage fix-login',
  }).action(printing((name: string | undefined) => (name === undefined ? byDay() : byTurn(name))));
}

function byDay(): Promise<Printout> {
  return withAllMachines(async (source) => {
    const { days } = await source.call('usage/read', {});
    const rows = days.map((spent) => [spent.day, ...cells(spent)]);
    return { json: days, text: rows.length > 0 ? table([['DAY', ...COLUMNS], ...rows]) : NOTHING };
  });
}

function byTurn(name: string): Promise<Printout> {
  return withSession(name, async (source, { session }) => {
    const { turns } = await source.call('usage/read', { session: session.id });
    const rows = turns.map((turn, index) => [
      `${index + 1}`,
      ...cells(turn),
      turn.context ? `${contextPercent(turn.context)}%` : '-',
    ]);
    const text = session.tokens
      ? table([['TURN', ...COLUMNS, 'CONTEXT'], ...rows, ['all', ...cells(spentBy(session))]])
      : NOTHING;
    return { json: turns, text };
  });
}

function cells({ tokens, costUsd, partialCost }: Spent): string[] {
  return [
    tokens.input.toLocaleString('en-US'),
    tokens.output.toLocaleString('en-US'),
    costUsd === null ? '-' : `$${costUsd.toFixed(2)}${partialCost ? ' (partial)' : ''}`,
  ];
}
