import type { Command } from 'commander';
import { receiptJson } from '../../../client/json.ts';
import { parseDuration } from '../../../config/duration.ts';
import { Problem } from '../../../model/problem.ts';
import { define, printing, wantsJson } from '../../core/command.ts';
import { withSupervisor } from '../../core/machine.ts';
import type { Printout } from '../../core/output.ts';
import { PIN_SETTINGS, withSessionFlags } from '../../core/session-flags.ts';
import { table } from '../../core/table.ts';
import { receiptText } from './receipt.ts';
import { runTask } from './run.ts';
import { type TaskFlags, taskFrom } from './task.ts';

export function addRun(program: Command): void {
  const command = define(program, {
    usage: 'run [text...]',
    summary: 'do one prompt or a task file without a screen, and print the answer',
    example: 'reeve run "List the failing tests" --schema tests.schema.json --timeout 10m',
  })
    .option('--task <file>', 'a TOML or JSON file with turns, grants and a goal')
    .option('--schema <file>', 'a JSON Schema that the answer must meet')
    .option(
      '--timeout <duration>',
      'interrupt it after this long, with exit code 4 (default: 8h)',
      parseDuration,
    )
    .option('--wait', 'leave a request to the inbox, rather than end with exit code 3')
    .option('--pin-settings', PIN_SETTINGS)
    .option('--accept-changes', 'with the id of a run that such a change has stopped: go on with it')
    .option('--stream', 'print JSON lines as it goes, the result last')
    .option('--id <id>', 'under the same id, it goes on and repeats nothing (default: a new one)');
  withSessionFlags(command).action(run);

  define(program, {
    usage: 'receipt [run]',
    summary: 'print what a run did, or list the latest runs',
    example: 'reeve receipt nightly-42 --json',
  }).action(printing(receipt));
}

async function run(
  words: string[],
  flags: TaskFlags & { stream?: boolean },
  command: Command,
): Promise<void> {
  if (flags.stream && wantsJson(command))
    throw new Problem('usage', '--json gives one object and --stream gives many. Choose one.');
  await runTask(await taskFrom(words, flags), flags.stream ? 'stream' : wantsJson(command) ? 'json' : 'text');
}

function receipt(run: string | undefined): Promise<Printout> {
  return withSupervisor(async (source) => {
    if (run !== undefined) {
      const found = await source.call('run/read', { run });
      return { json: receiptJson(found), text: receiptText(found) };
    }
    const runs = await source.call('run/list', {});
    const rows = runs.map(({ id, state, startedAt, session }) => [
      id,
      state,
      new Date(startedAt).toISOString(),
      session,
    ]);
    const text =
      runs.length > 0
        ? table([['RUN', 'STATE', 'STARTED', 'SESSION'], ...rows])
        : 'No runs yet. `reeve run TEXT` starts one.';
    return { json: runs, text };
  });
}
