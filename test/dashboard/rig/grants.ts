import type { LedgerRow } from '../../../src/model/decision.ts';
import type { Grant, GrantDraft } from '../../../src/model/grant.ts';
import { START } from './fake-clock.ts';
import type { MemorySource } from './memory-source.ts';
import { CWD, command } from './samples.ts';

const TWO_HOURS = 7_200_000;

export function proposal(session: string, line: string): GrantDraft {
  return {
    cover: { type: 'command', command: line },
    session,
    forMs: TWO_HOURS,
    uses: 20,
    pins: ['package.json'],
  };
}

export function grant(line: string, fields: Partial<Grant> = {}): Grant {
  return {
    id: 'g1',
    name: null,
    deny: false,
    cover: { type: 'command', command: line },
    session: 'one',
    dir: CWD,
    expiresAt: START + TWO_HOURS,
    uses: 20,
    usesLeft: 18,
    pins: [{ path: `${CWD}/package.json`, sha256: 'abc' }],
    file: null,
    createdAt: START,
    ended: null,
    ...fields,
  };
}

export function entry(seq: number, line: string, fields: Partial<LedgerRow> = {}): LedgerRow {
  return {
    seq,
    request: { ...command(`past-${seq}`, line), session: 'one' },
    decision: 'approved',
    by: 'person',
    reply: { type: 'approve' },
    sessionName: 'one',
    cwd: CWD,
    // The same on the clock of any time zone.
    at: new Date(2030, 0, 31, 14, 5).getTime(),
    outcome: 'done',
    ...fields,
  };
}

/** `past` is newest first. */
export function serveGrants(source: MemorySource, proposed: GrantDraft, past: LedgerRow[] = []): void {
  const { handlers } = source;
  handlers['grant/propose'] = () => proposed;
  handlers['grant/try'] = ({ cover }) => {
    const covers = (request) => {
      if (request.kind !== 'command') return false;
      if (cover.type === 'prefix') return request.command.startsWith(cover.command);
      return cover.type === 'command' && request.command === cover.command;
    };
    const latest = past.filter(({ request }) => covers(request));
    const waiting = source.state.overview.records.flatMap(({ requests }) =>
      requests.filter(covers).map(({ id }) => id),
    );
    return { tried: past.length, covered: latest.length, latest, waiting };
  };
  handlers['grant/pause'] = ({ paused }) => {
    source.change({ type: 'paused', paused });
    return {};
  };
  handlers['ledger/list'] = ({ session, by, before = Number.POSITIVE_INFINITY, limit }) =>
    past
      .filter((row) => row.seq < before && row.by === (by ?? row.by))
      .filter(({ request }) => request.session === (session ?? request.session))
      .slice(0, limit);
}
