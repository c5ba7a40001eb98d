import type { Command } from 'commander';
import type { Result } from '../../api/methods.ts';
import { parseAge } from '../../config/duration.ts';
import { plural } from '../../model/format.ts';
import { revealLine } from '../../terminal/clean.ts';
import { define, printing } from '../core/command.ts';
import { withSupervisor } from '../core/machine.ts';
import type { Printout } from '../core/output.ts';

interface Flags {
  olderThan?: number;
  dryRun?: boolean;
}

type Sizes = NonNullable<Result<'store/reclaim'>['checkpoints']>;

export function addReclaim(program: Command): void {
  define(program, {
    usage: 'reclaim',
    summary: "shrink the store's file and the checkpoints, and say by how much",
    example: 'reeve reclaim --older-than 90d --dry-run',
  })
    .option('--older-than <duration>', 'first remove the finished sessions unused for this long', parseAge)
    .option('--dry-run', 'only list what would be removed')
    .action(printing(reclaim));
}

function reclaim({ olderThan, dryRun = false }: Flags): Promise<Printout> {
  return withSupervisor(async (source) => {
    const result = await source.call('store/reclaim', { olderThanMs: olderThan, dryRun });
    const bytesFreed = Math.max(0, result.bytesBefore - result.bytesAfter);
    return { json: { ...result, bytesFreed, dryRun }, text: describe(result, bytesFreed, dryRun) };
  });
}

function describe(result: Result<'store/reclaim'>, freed: number, dryRun: boolean) {
  const { removed, kept, bytesAfter, checkpoints, checkTrees = [] } = result;
  return [
    ...removed.map(({ name }) => `${dryRun ? 'Would remove' : 'Removed'} ${revealLine(name)}.`),
    ...checkTrees.map(
      ({ repository, target }) =>
        `${dryRun ? 'Would remove' : 'Removed'} the tree for the checks of ${revealLine(`${target} in ${repository}`)}.`,
    ),
    ...kept.map(({ name, because }) => `Kept ${revealLine(name)}: ${because}.`),
    ...(checkpoints?.bytesBefore ? [describeCheckpoints(checkpoints, dryRun)] : []),
    `${dryRun ? 'Nothing was changed' : `Freed ${size(freed)}`}. The store takes ${size(bytesAfter)}.`,
  ].join('\n');
}

function describeCheckpoints({ bytesBefore, bytesAfter, removedSessions }: Sizes, dryRun: boolean): string {
  if (!dryRun)
    return `Freed ${size(Math.max(0, bytesBefore - bytesAfter))} of checkpoints, which now take ${size(bytesAfter)}.`;
  const going =
    removedSessions > 0 ? ` Those of ${plural(removedSessions, 'session')} would be removed.` : '';
  return `Checkpoints take ${size(bytesBefore)}.${going}`;
}

function size(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
