/** No task runs twice or before what it comes after, and never more than `parallel` work. */
import { hasEnded } from '../../../src/model/backlog.ts';
import { keyOf, type TaskRecord } from '../../../src/model/backlog-record.ts';
import type { Message } from '../../../src/model/message.ts';
import { backlogsOf } from '../../../src/supervisor/backlog/backlogs.ts';
import { MAX_PARALLEL } from '../machine.ts';
import { fileOf } from './made-up-git.ts';
import { DELEGATE, PARALLEL, type Scene, timesAsked } from './scene.ts';

export class TaskPromises {
  /** By the task's key, the messages that have carried its prompt. */
  private readonly prompts = new Map<string, Set<string>>();
  /** And how many shutdowns there had been by the last of them. */
  private readonly shutdowns = new Map<string, number>();
  /** The sessions whose worktrees had work when their tasks were done. */
  private readonly hadWork = new Map<string, boolean>();
  /**
   * By the session, the turns that Reeve has begun for open tasks. One that asks the person gives up its place,
   * and nothing can hold it once it is answered. Nor can a turn be held that an agent begins by itself.
   */
  private readonly atWork = new Map<string, { turn: string; task: string; backlog: string }>();

  constructor(private readonly scene: Scene) {}

  onOutgoing(message: Message, tasks: TaskRecord[]): void {
    const { machine, promises } = this.scene;
    const { session } = machine.supervisor.runner(message.session).record;
    const task = tasks.find((each) => session.task && keyOf(each) === keyOf(session.task));
    if (!task) return;
    if (message.from === 'run' && message.text.startsWith('Task')) this.checkStart(task, message, tasks);
    if (task.ending || session.turn?.message !== message.id) return;
    this.atWork.set(session.id, { turn: session.turn.id, task: keyOf(task), backlog: task.backlog });
    this.forgetIdle(tasks);
    const working = [...this.atWork.values()].filter(({ backlog }) => backlog === task.backlog);
    const mayWork = working.length <= (PARALLEL[task.backlog] ?? DELEGATE);
    promises.expect(this.atWork.size <= MAX_PARALLEL, 'scheduled', `${this.atWork.size} work on the machine`);
    promises.expect(mayWork, 'scheduled', `${working.map(({ task }) => task).join(', ')} work at once`);
  }

  afterStep(tasks: TaskRecord[]): void {
    this.forgetIdle(tasks);
    for (const { session, ending } of tasks) {
      if (session && ending?.state === 'done' && !this.hadWork.has(session))
        this.hadWork.set(session, fileOf(session) in this.filesOf(session));
    }
  }

  /** What has not ended needs the person, or waits for something that has not ended either. */
  atRest(): void {
    const { machine, promises } = this.scene;
    for (const { tasks } of backlogsOf(machine.supervisor).list()) {
      const open = tasks.filter((task) => !hasEnded(task));
      for (const task of open.filter((each) => each.state !== 'needs-you')) {
        const isBehind = open.some(({ id }) => task.after.includes(id));
        promises.expect(
          task.state === 'waiting' && isBehind,
          'bounded',
          `${keyOf(task)} stays ${task.state} (${task.reason})`,
        );
      }
    }
  }

  private checkStart(task: TaskRecord, message: Message, tasks: TaskRecord[]): void {
    const { machine, person, promises } = this.scene;
    const key = keyOf(task);
    const prompts = this.prompts.get(key) ?? new Set();
    const isFirst = prompts.size === 0;
    // A turn that a shutdown has cut goes on in its session, with a note and the prompt once more.
    const last = machine.store.runs.turnsOf(message.session).findLast((turn) => prompts.has(turn.message));
    if (last && last.status !== 'completed' && machine.shutdowns > (this.shutdowns.get(key) ?? 0))
      prompts.delete(last.message);
    // So does a prompt that the agent never read, and that no longer waits to be sent.
    const { outbox } = machine.supervisor.runner(message.session).record;
    const isRead = (id: string) =>
      [...machine.lines.values()].some(({ conversation }) => conversation.read.includes(id));
    for (const id of prompts)
      if (!isRead(id) && !outbox.some((waiting) => waiting.id === id)) prompts.delete(id);
    this.shutdowns.set(key, machine.shutdowns);
    this.prompts.set(key, prompts.add(message.id));
    const allowed = 1 + timesAsked(person, /^backlog\/retry/, task);
    promises.expect(prompts.size <= allowed, 'scheduled', `${key} ran ${prompts.size} times`);
    if (!isFirst) return;
    for (const { id, session, ending } of tasks.filter(
      ({ backlog, id }) => backlog === task.backlog && task.draft.after.includes(id),
    )) {
      promises.expect(ending?.state === 'done', 'scheduled', `${key} ran before ${id} was done`);
      const lacksWork =
        session && this.hadWork.get(session) && !(fileOf(session) in this.filesOf(message.session));
      promises.expect(!lacksWork, 'scheduled', `${key} began without the work of ${id}`);
    }
  }

  private forgetIdle(tasks: TaskRecord[]): void {
    for (const [id, { turn, task }] of this.atWork) {
      const { session, requests } = this.scene.machine.supervisor.runner(id).record;
      const isOver = tasks.some((each) => keyOf(each) === task && each.ending);
      if (session.turn?.id !== turn || requests.length > 0 || isOver) this.atWork.delete(id);
    }
  }

  private filesOf(session: string) {
    const { machine, git } = this.scene;
    return git.repository.trees.get(machine.supervisor.runner(session).record.session.cwd)?.files ?? {};
  }
}
