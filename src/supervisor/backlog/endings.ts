/** What happens once when a task has ended and its work has stopped: its session is marked. */
import type { Acts } from './acts.ts';
import type { BacklogBook } from './book.ts';

/** Returns whether there was any. */
export function markEndings(book: BacklogBook, acts: Acts): boolean {
  const untold = book
    .all()
    .flatMap(({ id }) => book.tasksOf(id))
    .filter(({ ending, isTold, phase }) => ending && !isTold && phase !== 'stopping');
  for (const task of untold) {
    acts.runnerOf(task)?.applyInTurn((step) => {
      step.update({ task: { backlog: task.backlog, id: task.id, isOver: true } });
      // A result that is as it should be is read in the report, and is no stop on Tab's round.
      if (task.ending?.state !== 'failed') step.update({ unread: false });
    });
  }
  book.save({ tasks: untold.map((task) => ({ ...task, isTold: true })) });
  return untold.length > 0;
}
