/** Commands that take several sessions. With one, they print and end as a command for one session does. */

import type { Source } from '../../api/source.ts';
import { findSession } from '../../client/lookup.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { withMachinesOf } from './machine.ts';
import { EXIT, errorJson, type Printout, warn } from './output.ts';

export interface Target {
  source: Source;
  record: SessionRecord;
}

export type SessionCommand = (source: Source, record: SessionRecord) => Promise<Printout>;

/** The first of these that any session gives is the command's. */
const EXIT_ORDER = [EXIT.timedOut, EXIT.failed, EXIT.needsPerson];

/** All names are looked up first, so that a misspelled one leaves every session as it is. */
export function withSessions<T>(names: string[], work: (targets: Target[]) => Promise<T>): Promise<T> {
  return withMachinesOf(names, (places) => {
    const found = places.map(({ name, source, overview }) => ({
      source,
      record: findSession(overview, name),
    }));
    return work([...new Map(found.map((target) => [target.record.session.id, target])).values()]);
  });
}

/** A failure holds up no other session. `inTurn` starts each only once the one before it is done. */
export function forSessions(
  names: string[],
  run: SessionCommand,
  { inTurn = false } = {},
): Promise<Printout> {
  return withSessions(names, async (targets) => {
    const [first] = targets;
    if (first && names.length === 1) return run(first.source, first.record);
    const started: Promise<Printout>[] = [];
    for (const { source, record } of targets) {
      if (inTurn) await started.at(-1);
      started.push(run(source, record).catch((error: unknown) => failureOf(record, error)));
    }
    const printouts = await Promise.all(started);
    return {
      json: printouts.map(({ json }) => json),
      text: printouts.flatMap(({ text }) => text || []).join('\n'),
      exitCode: EXIT_ORDER.find((code) => printouts.some(({ exitCode }) => exitCode === code)),
    };
  });
}

function failureOf({ session: { id, name } }: SessionRecord, cause: unknown): Printout {
  const error = errorJson(cause);
  warn(error.message.startsWith(`${name} `) ? error.message : `${cleanLine(name)}: ${error.message}`);
  return { json: { id, name, error }, text: '', exitCode: EXIT.failed };
}
