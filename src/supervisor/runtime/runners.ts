import type { Counted } from '../../model/counts.ts';
import { urgencyOf, urgencyOfState } from '../../model/overview.ts';
import type { FullRecord } from '../../model/run.ts';
import type { SessionState } from '../../model/session.ts';
import type { Records } from '../../store/records.ts';
import { recover } from '../step/link.ts';
import type { Runner } from './runner.ts';

/**
 * One runner for each session, in the order of their creation. A dormant session stays in the store until it is
 * asked for, so that thousands of them do not slow the start.
 */
export class Runners {
  /** Of a dormant session, only the state is known. */
  private readonly byId = new Map<string, Runner | SessionState>();

  constructor(
    private readonly records: Records,
    private readonly runnerFor: (record: FullRecord) => Runner,
  ) {
    for (const { id, dormantState } of records.list())
      this.byId.set(id, dormantState ?? runnerFor(records.read(id)));
  }

  get(id: string): Runner | undefined {
    const known = this.byId.get(id);
    if (typeof known !== 'string') return known;
    const runner = this.runnerFor(this.records.read(id));
    this.byId.set(id, runner);
    runner.applyInTurn(recover);
    return runner;
  }

  all(): Runner[] {
    return [...this.byId.keys()].flatMap((id) => this.get(id) ?? []);
  }

  /** Leaves out only dormant sessions, and reads nothing. */
  awake(): Runner[] {
    return [...this.byId.values()].filter((known) => typeof known !== 'string');
  }

  /** Enough of each session to count it. It wakes none. */
  counted(): Counted[] {
    return Array.from(this.byId.values(), (known) =>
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
}
