import type { Stage } from './stage.ts';

/** Measures some figures, on a stage of its own. A group goes by the number of runs, or else by the minutes. */
export type Group = (stage: Stage, runs: number, minutes: number) => Promise<Figure[]>;

export interface Figure {
  /** Ends with the unit. */
  name: string;
  reeve: number;
  codex?: number | undefined;
  claude?: number | undefined;
  /** A figure without one is for information. */
  target?: Target;
}

type Target =
  | { atMost: number }
  | { atLeast: number }
  /** At most this many times another figure of the same run. */
  | { times: number; of: string; base: number };

export function toMarkdown(figures: Figure[]): string {
  const heading = ['Figure', 'Reeve', 'Codex', 'Claude Code', 'Target', 'Result'];
  const alignment = ['---', '--:', '--:', '--:', '---', '---'];
  const rows = figures.map(({ name, reeve, codex, claude, target }) => [
    name,
    ...[reeve, codex, claude].map((value) => (value === undefined ? '' : format(value))),
    ...(target ? judge(reeve, target) : ['', '']),
  ]);
  return [heading, alignment, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function judge(value: number, target: Target): [target: string, result: string] {
  const mark = (isMet: boolean) => (isMet ? 'met' : '**missed**');
  if ('atMost' in target) return [`≤ ${format(target.atMost)}`, mark(value <= target.atMost)];
  if ('atLeast' in target) return [`≥ ${format(target.atLeast)}`, mark(value >= target.atLeast)];
  const ratio = value / target.base;
  return [`≤ ${target.times}× ${target.of}`, `${ratio.toFixed(2)}×, ${mark(ratio <= target.times)}`];
}

function format(value: number): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: value < 1 ? 2 : value < 100 ? 1 : 0 });
}
