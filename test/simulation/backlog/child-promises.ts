/** A child never has more than its parent. Its result reaches the parent's agent once, in order, between turns. */
import { keyOf, type TaskRecord } from '../../../src/model/backlog-record.ts';
import type { Message } from '../../../src/model/message.ts';
import type { Session } from '../../../src/model/session.ts';
import { isWithin, type Reach, reachOf } from '../reach.ts';
import { type Scene, timesAsked } from './scene.ts';

/** What can give a child that has ended more to do, and so another end. */
const REVIVING = /^(backlog\/retry|child\/send|message\/|goal\/|session\/(resume|retry))/;

export class ChildPromises {
  /** By the child's session: the most that its parent has had since the child's turn was asked for. */
  private readonly most = new Map<string, Reach>();
  /** By the task's key: the step in which it first ended, and the ids of its results. */
  private readonly ends = new Map<string, number>();
  private readonly results = new Map<string, Set<string>>();
  private steps = 0;

  constructor(private readonly scene: Scene) {}

  onOutgoing({ id, session: to, from }: Message, how: 'send' | 'steer'): void {
    const { machine, promises, person } = this.scene;
    const { turn } = this.sessionOf(to);
    const beginsTurn = how === 'send' && turn?.message === id;
    const isSentAhead = person.asked.some(
      ({ method, params }) => method === 'message/promote' && params.message === id,
    );
    if (from === 'child')
      promises.expect(beginsTurn || isSentAhead, 'reported', `${id} interrupted a turn of ${to}`);
    const [most, line] = [this.most.get(to), machine.lines.get(to)];
    if (most && line && beginsTurn)
      promises.expect(
        isWithin(reachOf(line.settings), this.widened(to)),
        'authority',
        `the agent of ${to} has more than its parent`,
      );
  }

  afterStep(tasks: TaskRecord[]): void {
    const { machine, promises } = this.scene;
    this.steps += 1;
    for (const { id, parent, settings, turn } of machine.supervisor.sessions()) {
      if (!parent) continue;
      const above = this.sessionOf(parent);
      promises.expect(
        !above.parent && !settings.delegate,
        'authority',
        `${id} is a grandchild, or may have one`,
      );
      const isNarrowed = isWithin(reachOf(settings), reachOf(above.settings));
      const mayLag = machine.isBehind || machine.supervisor.phase === 'ending';
      promises.expect(isNarrowed || mayLag, 'authority', `${id} has more than its parent`);
      this.most.set(id, turn || mayLag ? this.widened(id) : reachOf(above.settings));
    }
    for (const parent of machine.supervisor.sessions().filter(({ children }) => children))
      this.checkResults(
        parent.id,
        tasks.filter(({ backlog }) => backlog === parent.id),
      );
  }

  atRest(tasks: TaskRecord[]): void {
    const { machine, promises } = this.scene;
    for (const { id, children, link, failure } of machine.supervisor.sessions()) {
      // One whose work is over hears of them when it goes on.
      if (!children || children.halted || link === 'stopped' || failure) continue;
      for (const task of tasks.filter(({ backlog, ending }) => backlog === id && ending))
        promises.expect(
          Boolean(this.results.get(keyOf(task))?.size),
          'reported',
          `${id} never hears of ${task.id}`,
        );
    }
  }

  private checkResults(parent: string, children: TaskRecord[]): void {
    const { machine, person, promises } = this.scene;
    const messages = machine.store.records.messagesOf(parent).filter(({ from }) => from === 'child');
    const read = machine.lines.get(parent)?.conversation.read ?? [];
    const firsts: { id: string; endedAt: number; readAt: number }[] = [];
    for (const child of children) {
      const key = keyOf(child);
      if (child.ending && !this.ends.has(key)) this.ends.set(key, this.steps);
      const results = this.results.get(key) ?? new Set();
      this.results.set(key, results);
      for (const { id, text } of messages) if (text.startsWith(`Your child ${child.id} `)) results.add(id);
      const revivals = timesAsked(person, REVIVING, child);
      promises.expect(results.size <= 1 + revivals, 'reported', `${key} has ${results.size} results`);
      const [first = ''] = results;
      if (revivals === 0 && read.includes(first))
        firsts.push({ id: child.id, endedAt: this.ends.get(key) ?? 0, readAt: read.indexOf(first) });
    }
    const isRearranged = person.asked.some(
      ({ method, params }) => /^message\/(move|promote|release)/.test(method) && params.session === parent,
    );
    for (const { id, endedAt, readAt } of isRearranged ? [] : firsts) {
      const earlier = firsts.find((other) => other.endedAt < endedAt && other.readAt > readAt);
      promises.expect(
        !earlier,
        'reported',
        `${parent} heard of ${id} before ${earlier?.id}, which ended first`,
      );
    }
  }

  private widened(child: string): Reach {
    const now = reachOf(this.sessionOf(this.sessionOf(child).parent ?? '').settings);
    const before = this.most.get(child) ?? now;
    return { access: Math.max(now.access, before.access), network: now.network || before.network };
  }

  private sessionOf(id: string): Session {
    return this.scene.machine.supervisor.runner(id).record.session;
  }
}
