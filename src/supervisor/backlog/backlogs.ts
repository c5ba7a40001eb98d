/** The backlogs of a supervisor: what the API and other features do with them. */
import type { BacklogStatus, BacklogTerms, TaskDraft, TaskKey } from '../../model/backlog.ts';
import type { BacklogRecord, TaskRecord } from '../../model/backlog-record.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { addSpent, NOTHING_SPENT } from '../../model/spending.ts';
import { DAY } from '../../model/time-units.ts';
import type { CallProof } from '../../store/calls.ts';
import type { Environment } from '../../system/environment.ts';
import type { Variables } from '../environment/variables.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { Acts } from './acts.ts';
import { Board } from './board.ts';
import { BacklogBook, type Change } from './book.ts';
import { Driver } from './driver.ts';
import { type Loaded, load, UNSTARTED, withTicked } from './load.ts';
import { Loaders } from './loaders.ts';
import { moved } from './policy/order.ts';
import { once, settle } from './settle.ts';
import { trustWarning } from './trust-warning.ts';

const KEPT_MS = 30 * DAY;

export interface Loading {
  /** What the tasks start with. */
  environment: Environment;
  /** In place of those in `environment`, as for a session's, of which some may be lost. */
  variables?: Variables;
  /** The session whose children they are. */
  parent?: string;
  /** The ids of tasks that the person has done. */
  ticked?: string[];
  dryRun?: boolean;
  /** Is saved with the tasks. If it throws, none is. */
  proof?(loaded: Loaded[]): CallProof | undefined;
}

const ALL = new WeakMap<Supervisor, Backlogs>();

/** The first call sets them going. */
export function backlogsOf(supervisor: Supervisor): Backlogs {
  const backlogs = ALL.get(supervisor) ?? new Backlogs(supervisor);
  ALL.set(supervisor, backlogs);
  return backlogs;
}

export class Backlogs {
  readonly loaders: Loaders;
  private readonly book: BacklogBook;
  private readonly acts: Acts;
  private readonly board: Board;
  private readonly driver: Driver;

  constructor(private readonly supervisor: Supervisor) {
    const book = new BacklogBook(supervisor.options);
    const loaders = new Loaders(supervisor);
    const acts = new Acts(supervisor, book, loaders);
    const board = new Board(supervisor, book, acts);
    [this.book, this.loaders, this.acts, this.board] = [book, loaders, acts, board];
    this.driver = new Driver(supervisor, { book, loaders, acts, board });
    supervisor.scheduler = this.driver;
    this.sweep();
  }

  /** Adds the tasks, and updates those that have not started. Terms that are left out stay as they were. */
  async load(terms: BacklogTerms, drafts: TaskDraft[], loading: Loading): Promise<Loaded[]> {
    const { book, loaders } = this;
    const { newId } = this.supervisor.options;
    const { environment, variables, parent, dryRun } = loading;
    const settled = await settle(drafts, this.supervisor.options, environment);
    const known = book.find(terms.id);
    if (known && known.parent !== parent)
      throw new Problem('usage', `id: "${terms.id}" is the id of another's backlog. Choose another.`);
    const [key, loader] = loaders.note(environment, variables);
    const present = withTicked(book.tasksOf(terms.id), loading.ticked, this.supervisor.options.clock.now());
    const { tasks, loaded: changes } = load(terms.id, present, settled, key);
    const warningFor = once((agent: string | undefined, cwd: string) =>
      trustWarning(this.supervisor, { agent, cwd }, environment),
    );
    const runs = new Map(tasks.map(({ id, draft }) => [id, draft.run]));
    const loaded = changes.map((task) => {
      const run = task.change !== 'started' && !parent && runs.get(task.id);
      const warning = run && warningFor(run.agent, run.cwd);
      return warning ? { ...task, warning } : task;
    });
    if (dryRun || tasks.length === 0) return loaded;

    const budget = terms.budget ?? known?.budget;
    const backlog: BacklogRecord = {
      ...known,
      id: terms.id,
      parent,
      token: known?.token ?? newId(),
      parallel: terms.parallel ?? known?.parallel,
      budget: (budget?.tokens ?? budget?.usd) === undefined ? undefined : budget,
      loaders: stillUsed({ ...known?.loaders, [key]: loader }, tasks),
      isStopped: false,
    };
    loaders.restore(backlog, environment);
    this.change({ backlogs: [backlog], tasks, proof: loading.proof?.(loaded) });
    this.sweep();
    return loaded;
  }

  list(): BacklogStatus[] {
    return this.board.list();
  }

  find(id: string): BacklogStatus | undefined {
    const backlog = this.book.find(id);
    return backlog && this.board.backlogStatus(backlog);
  }

  async wait(id: string | undefined): Promise<BacklogStatus[]> {
    if (id !== undefined) this.book.backlog(id);
    await this.board.atRest(id);
    return this.list().filter((backlog) => (id === undefined ? !backlog.parent : backlog.id === id));
  }

  /** Those whose tasks are children. Each is read only when its turn comes, so the caller may change them meanwhile. */
  *ofParents(): Generator<BacklogStatus> {
    for (const { id, parent } of this.book.all())
      if (parent) yield this.board.backlogStatus(this.book.backlog(id));
  }

  /** Outside any step. If it throws, it is called again soon. */
  afterEachDecision(listener: () => void): void {
    this.driver.afterDeciding = listener;
  }

  setTerms({ id, ...terms }: BacklogTerms): void {
    this.change({ backlogs: [{ ...this.book.backlog(id), ...terms }] });
  }

  /** Their sessions are stopped, and keep their work. What has ended stays as it is. Not from inside a step. */
  cancel(
    keys: TaskKey[],
    { reason = 'You cancelled it.', proof }: { reason?: string; proof?: CallProof } = {},
  ): void {
    const ending = {
      state: 'cancelled',
      reason,
      commit: null,
      at: this.supervisor.options.clock.now(),
    } as const;
    const tasks = keys
      .map((key) => this.book.task(key))
      .filter((task) => !task.ending || task.ending.state === 'skipped')
      .map((task): TaskRecord => {
        const phase = task.phase === 'waiting' && !task.session ? 'waiting' : 'stopping';
        return { ...task, ending, phase, isTold: false, spent: this.board.spentBy(task) };
      });
    this.change({ tasks, proof });
  }

  /** It goes on in its session where that can be, and else begins afresh. What was skipped for it waits again. */
  retry(key: TaskKey, { client, proof }: { client?: Environment; proof?: CallProof } = {}): void {
    const task = this.book.task(key);
    const backlog = this.book.backlog(key.backlog);
    const session = this.acts.runnerOf(task)?.record.session;
    const { state, reason } = this.board.statusOf(task);
    const isLost = state === 'done' && !session && !task.ending?.commit && task.draft.land === 'none';
    const mayRetry =
      state === 'failed' || state === 'cancelled' || (state === 'needs-you' && task.setback) || isLost;
    if (task.phase === 'stopping')
      throw new Problem('conflict', `${key.id} is being stopped. Retry it in a moment.`);
    if (state === 'skipped')
      throw new Problem('conflict', `${key.id} has not run. ${reason} See to that first.`);
    if (!mayRetry) {
      const how =
        state === 'needs-you' ? `needs you. ${reason}` : `is ${state}, so there is nothing to retry.`;
      throw new Problem('conflict', `${key.id} ${how}`);
    }
    const isAfresh =
      task.session && (!session || ['exhausted', 'cleared'].includes(session.goal?.state ?? ''));
    const afresh = isAfresh && {
      restarts: task.restarts + 1,
      session: null,
      spent: NOTHING_SPENT,
      spentEarlier: addSpent(task.spentEarlier, task.spent),
    };
    this.loaders.restore(backlog, client);
    this.change({
      backlogs: [{ ...backlog, isStopped: false }],
      tasks: [{ ...task, ...UNSTARTED, ...afresh }],
      proof,
    });
  }

  move(key: TaskKey, direction: 'up' | 'down', proof?: CallProof): void {
    this.change({ tasks: moved(this.book.tasksOf(key.backlog), this.book.task(key), direction), proof });
  }

  /** After the person's own stop, nothing starts until they say so. */
  shutDown(isByPerson: boolean): void {
    this.driver.stop();
    const open = this.book.all().filter(({ id }) => isByPerson && this.waitingIn(id) > 0);
    this.orLog(() => this.book.save({ backlogs: open.map((backlog) => ({ ...backlog, isStopped: true })) }));
  }

  /** In the form in which a session's paused work is told. */
  stopped(): { id: string; name: string; work: string }[] {
    return this.book
      .all()
      .filter(({ id, isStopped }) => isStopped && this.waitingIn(id) > 0)
      .map(({ id }) => {
        const count = this.waitingIn(id);
        return { id, name: `backlog ${id}`, work: `${count} waiting ${count === 1 ? 'task' : 'tasks'}` };
      });
  }

  resumeAll(client: Environment | undefined): ReturnType<Backlogs['stopped']> {
    const stopped = this.stopped();
    const all = this.book.all();
    for (const backlog of all) this.loaders.restore(backlog, client);
    this.change({
      backlogs: all.flatMap((backlog) => (backlog.isStopped ? { ...backlog, isStopped: false } : [])),
    });
    return stopped;
  }

  /** Forgets those that ended long ago. Their sessions and receipts stay, and so do the children of a session. */
  private sweep(): void {
    const { book, supervisor } = this;
    const cutoff = supervisor.options.clock.now() - KEPT_MS;
    for (const { id, parent = null } of book.all()) {
      const isOld = book.tasksOf(id).every(({ ending, isTold }) => ending && isTold && ending.at < cutoff);
      if (isOld && !this.acts.runnerOf({ session: parent })) this.orLog(() => book.remove(id));
    }
    this.driver.wake();
  }

  /** For a write without which the supervisor must still start or end. */
  private orLog(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.supervisor.options.log(`backlog: ${describeError(error)}`);
    }
  }

  private waitingIn(backlog: string): number {
    return this.book.tasksOf(backlog).filter(({ phase, ending }) => phase === 'waiting' && !ending).length;
  }

  /** Decided at once, so that whoever asks next sees what has come of it. */
  private change(change: Change): void {
    this.book.save(change);
    if (this.board.isNeeded()) this.driver.decideNow();
  }
}

function stillUsed(loaders: BacklogRecord['loaders'], tasks: TaskRecord[]): BacklogRecord['loaders'] {
  return Object.fromEntries(
    Object.entries(loaders).filter(([key]) => tasks.some(({ loader }) => loader === key)),
  );
}
