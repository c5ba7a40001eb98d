/** What the scheduler does for one task. Each is safe to repeat after a crash. */
import { runIdOf, type TaskRecord } from '../../model/backlog-record.ts';
import { describeError } from '../../model/problem.ts';
import { planLanding } from '../landing/plan.ts';
import { queueLanding } from '../landing/policy/reducers.ts';
import { beginReviewRounds } from '../review/policy/reducers.ts';
import { startRun } from '../runs/start.ts';
import { freeName } from '../runtime/names.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import type { Step } from '../step/step.ts';
import type { BacklogBook } from './book.ts';
import { buildOn, type Predecessor, StillAtWork, stillAtWork } from './git-steps.ts';
import type { Loaders } from './loaders.ts';
import type { Hold } from './policy/schedule.ts';

export class Acts {
  constructor(
    private readonly supervisor: Supervisor,
    private readonly book: BacklogBook,
    private readonly loaders: Loaders,
  ) {}

  /** A session that cannot be read counts as gone. */
  runnerOf({ session }: Pick<TaskRecord, 'session'>): Runner | undefined {
    const { runners } = this.supervisor;
    return session && runners.setAside([session]).length === 0 ? runners.get(session) : undefined;
  }

  holdByPredecessor(task: TaskRecord): Hold | undefined {
    const busy = stillAtWork(task, this.predecessorsOf(task));
    const needsPerson = busy?.live?.record.session.state === 'needs-you';
    return busy && { reason: `Waits for ${busy.task.id}, which is at work again.`, needsPerson };
  }

  private predecessorsOf({ backlog, draft }: TaskRecord): Predecessor[] {
    return draft.after
      .map((id) => this.book.task({ backlog, id }))
      .map((task) => ({ task, live: this.runnerOf(task) }));
  }

  async start(task: TaskRecord): Promise<void> {
    const { supervisor, book } = this;
    let fields: Partial<TaskRecord>;
    try {
      fields = { session: await this.run(task) };
    } catch (error) {
      // A shutdown ends what it runs, which says nothing of the task.
      if (supervisor.phase === 'ending') return;
      if (error instanceof StillAtWork && book.task(task).phase === 'starting')
        return book.update(task, { phase: 'waiting', startedAt: null });
      const reason = `It could not start: ${describeError(error)}`;
      const failed = { state: 'failed', reason, commit: null, at: supervisor.options.clock.now() } as const;
      fields = { ending: book.task(task).ending ?? failed };
    }
    const { phase } = book.task(task);
    book.update(task, { ...fields, phase: phase === 'starting' ? 'started' : phase });
  }

  private async run(task: TaskRecord): Promise<string> {
    const { supervisor, book, loaders } = this;
    const backlog = book.backlog(task.backlog);
    const id = runIdOf(backlog, task);
    const environment = loaders.environmentOf(backlog, task.loader);
    const predecessors = this.predecessorsOf(task);
    const isNew = !supervisor.options.store.runs.byId(id);
    const { base = task.draft.run.base, target } =
      (isNew && (await buildOn(supervisor.options.runGit, task, predecessors, environment))) || {};
    const key = { backlog: backlog.id, id: task.id };
    const run = { ...task.draft.run, id, base, wait: true };
    if (isNew) run.name = this.nameFor(task, id);
    this.runnerOf(task)?.apply((step) => beginAgain(step, key));
    const { session } = await startRun(supervisor, run, {
      ...{ environment, target, prefersSandbox: true },
      variables: loaders.variablesOf(backlog, task.loader),
      fields: { task: key, ...(backlog.parent && { parent: backlog.parent }) },
    });
    return session;
  }

  /** The same as before a crash, if that left a session. Tasks that start together are not in the list yet. */
  private nameFor(task: TaskRecord, run: string): string {
    const { supervisor, book } = this;
    const left = supervisor.sessions().find(({ awaitedRun }) => awaitedRun?.id === run);
    const wanted = ({ draft, id }: TaskRecord) => draft.run.name ?? id;
    const starting = book
      .all()
      .flatMap(({ id }) => book.tasksOf(id).filter(({ phase }) => phase === 'starting'));
    const earlier = starting.slice(0, Math.max(0, starting.indexOf(book.task(task))));
    const taken = new Map(supervisor.names());
    for (const other of earlier) taken.set(freeName(wanted(other), other.session ? new Map() : taken), {});
    return left?.name ?? freeName(wanted(task), taken);
  }

  async stop(task: TaskRecord): Promise<void> {
    const { supervisor, book } = this;
    const { store, log } = supervisor.options;
    const session =
      task.session ?? store.runs.byId(runIdOf(book.backlog(task.backlog), task))?.session ?? null;
    const runner = this.runnerOf({ session });
    if (runner && session) {
      await runner.abandonRun(task.ending?.reason ?? 'Its task was cancelled.');
      await supervisor.stop(session).catch((error) => {
        // The session itself shows a stop that its agent did not confirm.
        if (!runner.record.session.failure) log(`task ${task.id}: ${describeError(error)}`);
      });
    }
    book.update(task, { phase: 'started', session });
  }

  land(task: TaskRecord): Promise<void> {
    const { land, checks, squash } = task.draft;
    return this.orSetBack(task, 'Not landed', async (runner) => {
      const landing = await planLanding(runner, {
        checks,
        squash,
        pullRequest: land === 'pr',
        handBack: true,
        // A goal that only sets budgets has nothing to verify, like a task without one.
        ...(runner.record.session.goal?.state === 'reported-done' && { unverified: true }),
      });
      if (!this.book.task(task).ending && !runner.record.session.landing)
        runner.apply((step) => queueLanding(step, landing));
    });
  }

  review(task: TaskRecord): Promise<void> {
    return this.orSetBack(task, 'Not reviewed', async (runner) => {
      const { review: wishes } = task.draft;
      const id = runner.services.newId();
      if (wishes && !this.book.task(task).ending)
        runner.apply((step) => beginReviewRounds(step, { id, wishes }));
    });
  }

  private async orSetBack(
    task: TaskRecord,
    words: string,
    act: (runner: Runner) => Promise<void>,
  ): Promise<void> {
    const runner = this.runnerOf(task);
    try {
      if (runner) await act(runner);
    } catch (error) {
      if (this.supervisor.phase === 'ending') return;
      const turn = runner?.record.session.lastTurn?.id ?? null;
      this.book.update(task, { setback: { turn, reason: `${words}: ${describeError(error)}` } });
    }
  }
}

/** For a retry in the session that it has: what stopped it the last time no longer counts. */
function beginAgain(step: Step, task: { backlog: string; id: string }): void {
  const { landing, reviewRounds, link } = step.session;
  step.update({ task });
  if (landing?.phase === 'ended') step.update({ landing: null });
  if (reviewRounds?.phase === 'ended' && reviewRounds.outcome !== 'passed')
    step.update({ reviewRounds: null });
  if (link === 'stopped') step.update({ link: 'closed' });
}
