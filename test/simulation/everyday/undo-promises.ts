/** A rewind removes what the agent wrote in those turns and touches nobody else's file. An undo reverses it. */
import type { RestorePlan } from '../../../src/checkpoints/model.ts';
import type { RewindPreview } from '../../../src/model/rewind.ts';
import type { Call } from '../person.ts';
import { isHeard, type Scene, sessionOf } from './scene.ts';

interface Written {
  path: string;
  author: string;
  at: number;
  /** Reeve knew of its turn, heard of the edit at once, and was not still reading the files for a checkpoint. */
  isCovered: boolean;
}

interface Restore {
  /** The checkpoint that it starts from, which is the same when it is repeated after a crash. */
  present: string;
  at: number;
  /** When the session's restore before it began. */
  since: number;
  /** The session's files as they were. */
  before: Set<string>;
}

export class UndoPromises {
  private readonly written: Written[] = [];
  private latest: Written | undefined;
  /** By the message's id. */
  private readonly sentAt = new Map<string, number>();
  /** By the session, its latest. */
  private readonly restores = new Map<string, Restore>();
  /** By the session: its latest acknowledged rewind or undo, and whether each file that this changed was there before. */
  readonly done = new Map<string, { number: number; changed: Map<string, boolean> }>();

  constructor(private readonly scene: Scene) {
    scene.machine.checkpoints.onRestore = (session, plan) => this.onRestore(session, plan);
  }

  /** Returns the path of a new file. */
  write(author: string): string {
    const { machine, note } = this.scene;
    const path = `file${this.written.length}`;
    note(`${author} writes ${path}`);
    machine.checkpoints.files.add(path);
    const { turn, rewinding } = sessionOf(this.scene, author) ?? {};
    // A rewind that is being carried out was planned without this file.
    const isCovered = this.isFollowed(author) && turn?.purpose === 'work' && rewinding !== 'writing';
    this.latest = { path, author, at: machine.clock.now(), isCovered };
    this.written.push(this.latest);
    return path;
  }

  onTurnAsked(message: string): void {
    this.sentAt.set(message, this.scene.machine.clock.now());
  }

  afterStep(): void {
    const { latest } = this;
    if (latest) latest.isCovered &&= this.isFollowed(latest.author);
    this.latest = undefined;
  }

  onReboot(): void {
    if (this.latest) this.latest.isCovered = false;
  }

  onDone({ method, params }: Call, result: RewindPreview): void {
    const session = sessionOf(this.scene, params.session);
    // A call that is repeated late gets its old answer, whatever has been rewound since.
    if (method !== 'rewind/apply' || !session || session.rewinding || session.rewinds !== result.number)
      return;
    const { id, rewinds: number = 0 } = session;
    const [restore, last] = [this.restores.get(id), this.done.get(id)];
    if (last?.number === number) return;
    this.scene.promises.expect(Boolean(restore), 'undoable', `the rewind of ${id} has restored nothing`);
    if (!restore) return;
    const { files } = this.scene.machine.checkpoints;
    const undone = last && params.undoes === last.number ? last.changed : [];
    const wanted = params.to === 'undo' ? undone : this.toRemove(id, result.message, restore);
    const kept = result.notes.find((note) => note.startsWith('Kept, as you chose')) ?? '';
    for (const [path, exists] of wanted) {
      const holds = files.has(path) === exists || kept.includes(path) || kept.includes('more');
      const fault = exists ? `has not brought ${path} back` : `has left ${path}`;
      this.scene.promises.expect(
        holds,
        'undoable',
        `the ${params.to === 'undo' ? 'undo' : 'rewind'} of ${id} ${fault}`,
      );
    }
    const changed = this.written
      .filter(
        ({ author, at, path }) =>
          author === id && at < restore.at && restore.before.has(path) !== files.has(path),
      )
      .map(({ path }) => [path, restore.before.has(path)] as const);
    this.done.set(id, { number, changed: new Map(changed) });
  }

  atRest(): void {
    for (const { id, rewinding } of this.scene.machine.supervisor.sessions())
      this.scene.promises.expect(!rewinding, 'undoable', `the rewind of ${id} stays ${rewinding}`);
  }

  private toRemove(session: string, text: string, { since, at: until }: Restore): [string, boolean][] {
    const { records, turns } = this.scene.machine.store;
    // A message that was sent again has begun several turns.
    if (turns.of(session).filter(({ message }) => message === text).length !== 1) return [];
    const [message, twin] = records.messagesOf(session).filter((each) => each.text === text);
    const from = Math.max(since, (!twin && this.sentAt.get(message?.id ?? '')) || Infinity);
    return this.written
      .filter(({ author, at, isCovered }) => author === session && isCovered && at > from && at < until)
      .map(({ path }) => [path, false]);
  }

  private onRestore(session: string, { present, files }: RestorePlan): void {
    const { machine, promises, note } = this.scene;
    note(`${session} restores [${files.map(({ path, change }) => `${change} ${path}`)}]`);
    for (const { path, author } of this.written.filter((each) =>
      files.some(({ path }) => path === each.path),
    ))
      promises.expect(author === session, 'undoable', `a rewind of ${session} touches ${path} of ${author}`);
    const last = this.restores.get(session);
    if (last?.present === present) return;
    const before = new Set(machine.checkpoints.files);
    this.restores.set(session, { present, at: machine.clock.now(), since: last?.at ?? 0, before });
  }

  private isFollowed(session: string): boolean {
    const { pending } = this.scene.machine.checkpoints;
    return isHeard(this.scene, session) && !pending.some((each) => each.session === session);
  }
}
