import { setMaxListeners } from 'node:events';
import type { Command } from 'commander';
import { sessionJson } from '../../../client/json.ts';
import { isAtRest, recordOf, until } from '../../../client/until.ts';
import { parseDuration } from '../../../config/duration.ts';
import { describeFew } from '../../../model/format.ts';
import type { SessionRecord } from '../../../model/overview.ts';
import { Problem } from '../../../model/problem.ts';
import { define, printing } from '../../core/command.ts';
import { withAllMachines } from '../../core/machine.ts';
import { EXIT, type Printout } from '../../core/output.ts';
import { forSessions, type Target, withSessions } from '../../core/several.ts';
import { verdictOn } from './verdict.ts';

export function addWait(program: Command): void {
  define(program, {
    usage: 'wait [session...]',
    summary: 'wait until each is done (exit 0), failed or stopped (1), or needs a person (3)',
    example: 'reeve wait fix-login cart --timeout 10m',
  })
    .option('--any', 'only until the first of them is; with none named, of all that work or ask')
    .option('--timeout <duration>', 'give up after this long, with exit code 4', parseDuration)
    .action(printing(wait));
}

async function wait(
  names: string[],
  { any, timeout }: { any?: boolean; timeout?: number },
): Promise<Printout> {
  if (names.length === 0 && !any)
    throw new Problem('usage', "Missing required argument 'session'. See `reeve wait --help`.");
  if (!any) {
    return forSessions(names, async (source, { session: { id } }) =>
      report((await until(source, id, isAtRest, timeout)) ?? recordOf(source, id)),
    );
  }
  if (names.length > 0) return withSessions(names, (targets) => waitForFirst(targets, timeout));
  return withAllMachines((source, { records }) => {
    const awaited = records.filter((record) => !isAtRest(record) || record.requests.length > 0);
    return waitForFirst(
      awaited.map((record) => ({ source, record })),
      timeout,
    );
  });
}

async function waitForFirst(targets: Target[], timeout: number | undefined): Promise<Printout> {
  if (targets.length === 0)
    throw new Problem(
      'not-found',
      'No session is at work, so there is none to wait for. `reeve ls` lists them.',
    );
  const others = new AbortController();
  setMaxListeners(targets.length, others.signal);
  const first = await Promise.race(
    targets.map(({ source, record }) => until(source, record.session.id, isAtRest, timeout, others.signal)),
  ).finally(() => others.abort());
  if (first) return report(first);
  const names = describeFew(targets.map(({ record }) => record.session.name));
  return { json: null, text: `Still at work: ${names}.`, exitCode: EXIT.timedOut };
}

function report(record: SessionRecord): Printout {
  const [exitCode, verdict] = verdictOn(record) ?? [EXIT.timedOut, `is still ${record.session.state}.`];
  return { json: sessionJson(record.session), text: `${record.session.name} ${verdict}`, exitCode };
}
