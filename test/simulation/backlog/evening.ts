/** What a run in a repository adds: the person loads backlogs and lands, and agents delegate. */
import { proofOf } from '../../../src/supervisor/delegation/proof.ts';
import type { Line, Outgoing } from '../line.ts';
import { AGENTS } from '../machine.ts';
import { ChildPromises } from './child-promises.ts';
import { LandingPromises } from './landing-promises.ts';
import { DELEGATE, PARALLEL, type Scene, storedTasks } from './scene.ts';
import { TaskPromises } from './task-promises.ts';

const CHECKS = ['check'];
const TASKS = ['a', 'b', 'c', 'd'];
const MOST_CHILDREN = 4;

export class Evening {
  private readonly tasks: TaskPromises;
  private readonly landings: LandingPromises;
  private readonly children: ChildPromises;
  /** A run that did much of everything would get far with nothing. */
  private readonly bent: 'tasks' | 'children' | 'both';
  private stored: ReturnType<typeof storedTasks> = [];
  private storedAt = -1;
  private prompts = 0;

  constructor(private readonly scene: Scene) {
    this.tasks = new TaskPromises(scene);
    this.landings = new LandingPromises(scene);
    this.children = new ChildPromises(scene);
    this.bent = scene.random.pick(['tasks', 'children', 'both'] as const) ?? 'both';
  }

  /** Mostly one that has something to do. */
  pickLine(): Line | undefined {
    const { machine, random } = this.scene;
    const all = [...machine.lines.values()];
    const busy = all.filter(({ isQuiet, conversation }) => !isQuiet || conversation.turn);
    return random.pick(busy.length > 0 && random.chance(0.9) ? busy : all);
  }

  move(line: Line | undefined): void {
    const { machine, person, random, git } = this.scene;
    const sessions = machine.view.records.map(({ session }) => session);
    const session = random.pick(sessions.filter(({ worktree, parent }) => worktree && !parent))?.id;
    const parents = sessions.filter(({ settings }) => settings.delegate);
    const task = random.pick(this.stored);
    const key = task && { backlog: task.backlog, id: task.id };
    const wishes = {
      checks: CHECKS,
      squash: random.chance(0.3),
      handBack: random.chance(0.5),
      unverified: true,
    };
    const mayDelegate =
      line?.conversation.turn &&
      sessions.some(
        ({ id, settings, parent }) =>
          id === line.session && (settings.delegate || (parent && random.chance(0.1))),
      );
    random.act([
      [git.isBusy ? 40 : 0, () => git.settle()],
      [30, () => this.getOn(line)],
      [this.bent === 'children' ? 0 : this.stored.length === 0 ? 40 : 1, () => this.load()],
      [this.bent === 'children' && parents.length === 0 ? 40 : 0, () => this.addParent()],
      [mayDelegate ? 25 : 0, () => line && this.delegate(line.session)],
      [parents.length > 0 ? 1.5 : 0, () => this.changeSettings(random.pick(parents)?.id)],
      [key ? 2 : 0, () => person.call('backlog/retry', key)],
      [key ? 0.8 : 0, () => person.call('backlog/cancel', { tasks: [key] })],
      [key ? 0.5 : 0, () => person.call('backlog/move', { ...key, direction: random.pick(['up', 'down']) })],
      [session ? 1.5 : 0, () => person.call('land/start', { session, wishes })],
      [session ? 0.4 : 0, () => person.call('land/cancel', { session })],
      [0.7, () => git.commitByHand()],
    ]);
  }

  /** The person lifts what they have put in the way, so that all can come to its end. */
  lastMoves(): (() => void)[] {
    const { person, git } = this.scene;
    git.isRough = false;
    return [() => person.pause(false), () => person.resumeAll()];
  }

  onOutgoing(session: string, outgoing: Outgoing): void {
    if (!('message' in outgoing)) return;
    const { machine } = this.scene;
    const message = machine.store.records.messagesOf(session).find(({ id }) => id === outgoing.message);
    if (!message) return;
    this.tasks.onOutgoing(message, this.read());
    this.children.onOutgoing(message, outgoing.how);
  }

  afterStep(): void {
    const { machine, note } = this.scene;
    const tasks = this.read();
    const landings = machine.view.records.flatMap(({ session: { id, landing } }) =>
      landing ? `${id} landing ${landing.phase}` : [],
    );
    const shown = tasks.map(
      ({ backlog, id, session, phase, ending }) =>
        `${backlog}/${id} ${session} ${phase} ${ending?.state ?? ''}`,
    );
    note(`  = ${[...shown, ...landings].join(' | ')}`);
    this.tasks.afterStep(tasks);
    this.landings.afterStep();
    this.children.afterStep(tasks);
  }

  atRest(): void {
    this.tasks.atRest();
    this.landings.atRest();
    this.children.atRest(this.read());
  }

  private read() {
    const { machine } = this.scene;
    if (this.storedAt !== machine.commits) this.stored = storedTasks(machine);
    this.storedAt = machine.commits;
    return this.stored;
  }

  private getOn(line: Line | undefined): void {
    line?.conversation.work();
    line?.flow();
  }

  /** Loading again changes the prompts and the order of whatever has not started. */
  private load(): void {
    const { machine, person, random } = this.scene;
    const id = random.chance(0.8) ? 'night' : 'chores';
    const tasks = TASKS.slice(0, 2 + random.below(TASKS.length - 1)).map((task, index) => ({
      id: task,
      after: TASKS.slice(0, index).filter(() => random.chance(0.35)),
      land: random.chance(0.7) ? 'merge' : 'none',
      checks: CHECKS,
      squash: random.chance(0.3),
      run: {
        agent: this.anyAgent(),
        cwd: machine.cwd,
        settings: {
          ...(random.chance(0.4) && { approvals: 'ask' }),
          ...(this.bent === 'both' && index === 0 && { delegate: DELEGATE }),
        },
        turns: [{ prompt: this.newPrompt(), plan: false }],
        grants: [],
      },
    }));
    person.call('backlog/load', { backlog: { id, parallel: PARALLEL[id] }, tasks });
  }

  private addParent(): void {
    const { machine, person, random } = this.scene;
    const settings = { delegate: DELEGATE, access: random.pick(['workspace', 'full']), network: true };
    person.call('session/create', {
      agent: this.anyAgent(),
      cwd: machine.cwd,
      worktree: true,
      settings,
      text: 'Share it out.',
    });
  }

  private changeSettings(session: string | undefined): void {
    const { person, random } = this.scene;
    const access = random.pick(['read-only', 'workspace', 'workspace', 'full']);
    person.call('session/set', {
      session,
      settings: { access, network: access === 'full' || random.chance(0.5) },
    });
  }

  /** As the agent's tools do. */
  private delegate(session: string): void {
    const { machine, person, random } = this.scene;
    const proven = { session, proof: proofOf(session, machine.supervisor.options.fingerprintKey) };
    const own = this.stored.filter(({ backlog }) => backlog === session);
    const child = random.pick(own)?.id;
    const start = () => {
      const prompt = this.newPrompt();
      const wishes = {
        id: `child${this.prompts}`,
        prompt,
        agent: this.anyAgent(),
        readOnly: random.chance(0.2),
      };
      person.call('child/start', { ...proven, ...wishes });
    };
    random.act([
      [own.length < MOST_CHILDREN ? 10 : 0, start],
      [child ? 1.5 : 0, () => person.call('child/send', { ...proven, child, text: 'One more thing.' })],
      [child ? 0.7 : 0, () => person.call('child/cancel', { ...proven, child })],
      [3, () => {}],
    ]);
  }

  private anyAgent(): string | undefined {
    return this.scene.random.pick(AGENTS)?.[0];
  }

  private newPrompt(): string {
    return `Task ${++this.prompts}.`;
  }
}
