import type { Counted } from '../../model/counts.ts';
import { type SessionRecord, urgencyOf, urgencyOfState } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import type { FullRecord } from '../../model/run.ts';
import { UnreadableRow } from '../../store/failure.ts';
import type { DormantState, Records } from '../../store/records.ts';
import type { Clock } from '../../system/clock.ts';
import { Runner } from './runner.ts';
import { type SetAside, setAside } from './set-aside.ts';

/**
 * One runner for each session, in the order of their creation. A dormant session stays in the store until it is
 * asked for, so that thousands of them do not slow the start. One that cannot be read gets no runner.
 */
export class Runners {
  /** Of a dormant session, only the state is known. */
  private readonly byId = new Map<string, Runner | SetAside | DormantState>();

  constructor(
    private readonly records: Records,
    private readonly clock: Clock,
    private readonly runnerFor: (record: FullRecord) => Runner,
  ) {
    for (const { id, dormantState } of records.list()) this.byId.set(id, dormantState ?? this.read(id));
  }

  /** Throws for a session that is set aside. */
  get(id: string): Runner | undefined {
    const known = this.woken(id);
    if (!known || known instanceof Runner) return known;
    throw new Problem('failed', known.reason);
  }

  /** Leaves out those that are set aside. */
  all(): Runner[] {
    return this.ids()
      .map((id) => this.woken(id))
      .filter((known) => known instanceof Runner);
  }

  /** Leaves out dormant sessions too, and reads nothing. */
  awake(): Runner[] {
    return [...this.byId.values()].filter((known) => known instanceof Runner);
  }

  /** The records as clients get them, also of those that are set aside. */
  published(ids = this.ids()): SessionRecord[] {
    return ids
      .flatMap((id) => this.woken(id) ?? [])
      .map((known) => (known instanceof Runner ? known.published : known.record));
  }

  setAside(ids = this.ids()): SetAside[] {
    return ids
      .map((id) => this.woken(id))
      .flatMap((known) => (!known || known instanceof Runner ? [] : known));
  }

  /** Enough of each session to count it. It wakes none. */
  counted(): Counted[] {
    return [...this.byId.values()]
      .filter((known) => known !== 'archived')
      .map((known) =>
        typeof known === 'string' ? { session: { state: known }, requests: [] } : known.record,
      );
  }

  idsByUrgency(): string[] {
    const ranked = Array.from(this.byId, ([id, known]) => ({
      id,
      urgency: typeof known === 'string' ? urgencyOfState(known) : urgencyOf(known.record),
    }));
    return ranked.sort((a, b) => b.urgency - a.urgency).map(({ id }) => id);
  }

  add(runner: Runner): void {
    this.byId.set(runner.record.session.id, runner);
  }

  remove(id: string): void {
    this.byId.delete(id);
  }

  private ids(): string[] {
    return [...this.byId.keys()];
  }

  private woken(id: string): Runner | SetAside | undefined {
    const known = this.byId.get(id);
    if (typeof known !== 'string') return known;
    const woken = this.read(id);
    this.byId.set(id, woken);
    if (woken instanceof Runner) woken.recover();
    return woken;
  }

  private read(id: string): Runner | SetAside {
    try {
      return this.runnerFor(this.records.read(id));
    } catch (error) {
      if (!(error instanceof UnreadableRow)) throw error;
      return setAside(id, error.table, this.records.remainsOf(id), this.clock.now());
    }
  }
}
