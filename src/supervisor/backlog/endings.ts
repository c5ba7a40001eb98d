/** What happens once when a task has ended: its session is marked, and its parent is told. */

import type { TaskStatus } from '../../model/backlog.ts';
import { keyOf, runIdOf, type TaskRecord } from '../../model/backlog-record.ts';
import type { RunReceipt } from '../../model/run.ts';
import type { Session } from '../../model/session.ts';
import { StoreFailure } from '../../store/database.ts';
import { stackOf } from '../../system/log.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import type { Reducer } from '../step/step.ts';
import type { Acts } from './acts.ts';
import type { Board } from './board.ts';
import type { BacklogBook } from './book.ts';

export interface EndedChild {
  parent: string;
  task: TaskStatus;
  /** Both are missing if it never started. */
  session: Session | undefined;
  receipt: RunReceipt | undefined;
}

/** It may be asked again after a crash, but its reducer is applied to the parent exactly once for each ending. */
export type ChildListener = (child: EndedChild) => Reducer | undefined | Promise<Reducer | undefined>;

export class Endings {
  listener: ChildListener | undefined;
  private isTelling = false;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly book: BacklogBook,
    private readonly board: Board,
    private readonly acts: Acts,
  ) {}

  /** In the order in which they ended. */
  async tell(): Promise<void> {
    const { supervisor, book } = this;
    const untold = book
      .all()
      .flatMap(({ id }) => book.tasksOf(id))
      .filter(({ ending, isTold, phase }) => ending && !isTold && phase !== 'stopping')
      .sort((a, b) => (a.ending?.at ?? 0) - (b.ending?.at ?? 0));
    if (this.isTelling || untold.length === 0) return;
    this.isTelling = true;
    const isCurrent = (task: TaskRecord) => supervisor.phase !== 'ending' && book.findTask(task) === task;
    try {
      for (const task of untold) {
        const { parent } = book.backlog(task.backlog);
        if (isCurrent(task)) this.markSession(task);
        if (parent && isCurrent(task)) await this.tellParent(task, parent);
      }
      book.save({ tasks: untold.filter(isCurrent).map((task) => ({ ...task, isTold: true })) });
    } finally {
      this.isTelling = false;
    }
    supervisor.scheduler?.wake();
  }

  /** A result that is as it should be is read in the report, and is no stop on Tab's round. */
  private markSession(task: TaskRecord): void {
    this.acts.runnerOf(task)?.applyInTurn((step) => {
      step.update({ task: { backlog: task.backlog, id: task.id, isOver: true } });
      if (task.ending?.state !== 'failed') step.update({ unread: false });
    });
  }

  private async tellParent(task: TaskRecord, parent: string): Promise<void> {
    const { supervisor, book, board, acts } = this;
    const { store, log } = supervisor.options;
    const run = runIdOf(book.backlog(task.backlog), task);
    const proof = { callId: `ended:${run}:${task.ending?.state}:${task.ending?.at}`, result: {} };
    if (store.calls.resultOf(proof.callId) !== undefined) return;
    try {
      const session = acts.runnerOf(task)?.record.session;
      const child = { parent, task: board.statusOf(task), session, receipt: store.runs.receipt(run) };
      const reducer = acts.runnerOf({ session: parent }) && (await this.listener?.(child));
      if (reducer && supervisor.phase !== 'ending') acts.runnerOf({ session: parent })?.apply(reducer, proof);
    } catch (error) {
      if (error instanceof StoreFailure) throw error;
      // It would fail again, and hold up all the others.
      log(`the end of the task ${keyOf(task)}: ${stackOf(error)}`);
    }
  }
}
