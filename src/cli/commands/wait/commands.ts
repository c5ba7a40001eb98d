import type { Command } from 'commander';
import { sessionJson } from '../../../client/json.ts';
import { isAtRest, recordOf, until } from '../../../client/until.ts';
import { parseDuration } from '../../../config/duration.ts';
import { define, printing, withSession } from '../../core/command.ts';
import { EXIT, type Printout } from '../../core/output.ts';
import { verdictOn } from './verdict.ts';

export function addWait(program: Command): void {
  define(program, {
    usage: 'wait <session>',
    summary: 'wait until it is done (exit 0), failed or stopped (1), or needs a person (3)',
    example: 'reeve wait fix-login --timeout 10m',
  })
    .option('--timeout <duration>', 'give up after this long, with exit code 4', parseDuration)
    .action(printing(wait));
}

function wait(name: string, { timeout }: { timeout?: number }): Promise<Printout> {
  return withSession(name, async (source, { session: { id } }) => {
    const record = (await until(source, id, isAtRest, timeout)) ?? recordOf(source, id);
    const [exitCode, verdict] = verdictOn(record) ?? [EXIT.timedOut, `is still ${record.session.state}.`];
    return { json: sessionJson(record.session), text: `${record.session.name} ${verdict}`, exitCode };
  });
}
