/** The backlogs as clients see them, by the scheduler's latest verdicts. */
import { alertOfEnd } from '../../model/alert.ts';
import { type BacklogStatus, hasEnded, type TaskStatus } from '../../model/backlog.ts';
import type { BacklogNews } from '../../model/backlog-news.ts';
import { type BacklogRecord, keyOf, promptOf, type TaskRecord } from '../../model/backlog-record.ts';
import { addSpent, NOTHING_SPENT, type Spent, spentBy } from '../../model/spending.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import type { Acts } from './acts.ts';
import type { BacklogBook } from './book.ts';
import { endOf } from './policy/end.ts';
import { DEFAULT_PARALLEL, type Plan, type Queue } from './policy/schedule.ts';

const TITLE_LENGTH = 200;

export class Board {
  private verdicts: Plan['verdicts'] = new Map();
  private news: BacklogNews | undefined;
  private shown = '';
  private readonly waiters = new Map<() => void, string | undefined>();

  constructor(
    private readonly supervisor: Supervisor,
    private readonly book: BacklogBook,
    private readonly acts: Acts,
  ) {}

  /** Without a backlog, no change costs anything. */
  isNeeded(): boolean {
    return this.book.revision > 0;
  }

  queues(): Queue[] {
    return this.book
      .all()
      .map((backlog) => ({ backlog, tasks: this.book.tasksOf(backlog.id), spent: this.spentIn(backlog) }));
  }

  list(): BacklogStatus[] {
    return this.book.all().map((backlog) => this.backlogStatus(backlog));
  }

  backlogStatus(backlog: BacklogRecord): BacklogStatus {
    const { id, parallel = DEFAULT_PARALLEL, budget, parent } = backlog;
    const tasks = this.book.tasksOf(id).map((task) => this.statusOf(task));
    return {
      id,
      parallel,
      ...(budget && { budget }),
      ...(parent && { parent }),
      spent: this.spentIn(backlog),
      tasks,
    };
  }

  statusOf(task: TaskRecord): TaskStatus {
    const { backlog, id, draft, session, startedAt, ending } = task;
    const { state = 'waiting', reason = null } = ending ?? this.verdicts.get(keyOf(task)) ?? {};
    const title = promptOf(draft).trimStart().slice(0, TITLE_LENGTH).split('\n', 1)[0] ?? '';
    return {
      ...{ backlog, id, title, state, reason, session, startedAt, after: draft.after, land: draft.land },
      agent: draft.run.agent ?? null,
      commit: ending?.commit ?? null,
      spent: addSpent(task.spentEarlier, this.spentBy(task)),
      endedAt: ending?.at ?? null,
    };
  }

  /** By its present session. */
  spentBy(task: TaskRecord): Spent {
    const session = task.ending ? undefined : this.acts.runnerOf(task)?.record.session;
    return session?.tokens ? spentBy(session) : task.spent;
  }

  /** With what the children of its tasks have spent. */
  private spentIn({ id, parent }: BacklogRecord): Spent {
    const own = this.book.tasksOf(id).filter(({ session, restarts }) => session || restarts > 0);
    const below = this.book
      .all()
      .filter((other) => !parent && own.some(({ session }) => session === other.parent));
    return [
      ...own.map((task) => addSpent(task.spentEarlier, this.spentBy(task))),
      ...below.map((other) => this.spentIn(other)),
    ].reduce(addSpent, NOTHING_SPENT);
  }

  /** Resolves once no task can go on without the person: of one backlog, or of all that are the person's. */
  atRest(backlog: string | undefined): Promise<void> {
    return new Promise((resolve) =>
      this.isAtRest(backlog) ? resolve() : this.waiters.set(resolve, backlog),
    );
  }

  show(verdicts: Plan['verdicts']): void {
    const { book, supervisor } = this;
    this.verdicts = verdicts;
    let lastEnd = this.news?.lastEnd;
    const counts: BacklogNews['counts'] = {};
    for (const backlog of book.all().filter(({ parent }) => !parent)) {
      lastEnd = this.announce(backlog) ?? lastEnd;
      const own = this.verdictsOf(backlog.id);
      if (!own.every(hasEnded)) for (const { state } of own) counts[state] = (counts[state] ?? 0) + 1;
    }

    const open = [...verdicts.values()].filter((verdict) => !hasEnded(verdict));
    const spent = book.all().map((backlog) => this.spentIn(backlog));
    const shown = JSON.stringify([book.revision, spent, open.map(({ state, reason }) => state + reason)]);
    if (shown !== this.shown) {
      this.shown = shown;
      // From the time, so that a client which outlasts a supervisor sees another.
      const revision = this.news ? this.news.revision + 1 : supervisor.options.clock.now();
      this.news = { revision, counts, ...(lastEnd && { lastEnd }) };
      supervisor.services.publish([{ type: 'backlog', backlog: this.news }]);
    }
    for (const [resolve, backlog] of this.waiters)
      if (this.isAtRest(backlog) && this.waiters.delete(resolve)) resolve();
  }

  private verdictsOf(backlog: string) {
    return this.book.tasksOf(backlog).flatMap((task) => this.verdicts.get(keyOf(task)) ?? []);
  }

  private isAtRest(only: string | undefined): boolean {
    const { book } = this;
    return book
      .all()
      .filter(({ id, parent }) => (only === undefined ? !parent : id === only))
      .flatMap(({ id }) => book.tasksOf(id))
      .every((task) => (task.ending ? task.isTold : !this.verdicts.get(keyOf(task))?.goesOn));
  }

  private announce(backlog: BacklogRecord): BacklogNews['lastEnd'] {
    const { book, supervisor } = this;
    const { id, announced, isStopped } = backlog;
    if (!this.isAtRest(id)) return undefined;
    const own = this.verdictsOf(id);
    const isPaused = !own.every(hasEnded) && (isStopped || supervisor.grants.paused);
    if (isPaused || own.some(({ cause }) => cause === 'request' || cause === 'pause')) return undefined;
    const endings = book.tasksOf(id).map(({ ending, startedAt }) => `${startedAt} ${ending?.at}`);
    const digest = sha256(endings.sort().join());
    if (digest === announced?.digest) return undefined;

    const at = supervisor.options.clock.now();
    const end = endOf(this.backlogStatus(backlog), announced?.at ?? Number.NEGATIVE_INFINITY);
    book.save({ backlogs: [{ ...backlog, announced: { at, digest } }] });
    if (!end) return undefined;
    const lastEnd = { backlog: id, at, ...end };
    const { agent = '', cwd = '' } = book.tasksOf(id)[0]?.draft.run ?? {};
    supervisor.options.alert(alertOfEnd(lastEnd), { agent, cwd });
    return lastEnd;
  }
}
