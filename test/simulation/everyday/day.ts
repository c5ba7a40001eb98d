/** What a run outside a repository adds: access, trust, shells, forks, background work, edits and rewinds. */
import type { OpenOptions } from '../../../src/agents/contract.ts';
import type { Session } from '../../../src/model/session.ts';
import type { Line, Outgoing } from '../line.ts';
import { AGENTS } from '../machine.ts';
import { describe } from '../made-up-files.ts';
import { SHELLS } from '../person.ts';
import { AccessPromises } from './access-promises.ts';
import { EnvironmentPromises } from './environment-promises.ts';
import { RestartPromises } from './restart-promises.ts';
import { creationIn, type Scene } from './scene.ts';
import { ShownPromises } from './shown-promises.ts';
import { UndoPromises } from './undo-promises.ts';

const MOST_SESSIONS = 3;
const LOOKS = ['session/commands', 'session/mark-read', 'message/list'] as const;
/** How often its moves come, beside about 100 for all others. */
const WEIGHTS = { little: 8, settings: 35, rewinds: 150 };

export class Day {
  private readonly access: AccessPromises;
  private readonly environments: EnvironmentPromises;
  private readonly shown: ShownPromises;
  private readonly undoing: UndoPromises;
  readonly restarts: RestartPromises;
  /** A run that did much of everything would get far with nothing. */
  private readonly bent: keyof typeof WEIGHTS;
  private names = 0;

  constructor(private readonly scene: Scene) {
    const { machine, person, random } = scene;
    this.access = new AccessPromises(scene);
    this.environments = new EnvironmentPromises(scene);
    this.shown = new ShownPromises(scene);
    this.undoing = new UndoPromises(scene);
    this.restarts = new RestartPromises(scene);
    this.bent = random.pick(['little', 'little', 'settings', 'rewinds'] as const) ?? 'little';
    person.witnesses.push(this.access, this.environments, this.undoing, this.restarts);
    person.shells = SHELLS;
    if (random.chance(0.2)) machine.repositorySettings = ['a hook'];
  }

  get weight(): number {
    return WEIGHTS[this.bent];
  }

  move(line: Line | undefined): void {
    const { machine, person, random } = this.scene;
    const { session } = random.pick(machine.view.records) ?? {};
    if (!session) person.addSession({ settings: this.anyAccess() });
    else if (this.bent === 'rewinds' && random.chance(0.9)) this.workAndRewind(session, line);
    else this.anyMove(session, line);
  }

  onOpen(options: OpenOptions): void {
    for (const promises of [this.access, this.environments, this.restarts]) promises.onOpen(options);
  }

  onOutgoing(session: string, outgoing: Outgoing): void {
    if (!('message' in outgoing) || outgoing.how !== 'send') return;
    this.access.onTurnAsked(session);
    this.undoing.onTurnAsked(outgoing.message);
  }

  onReboot(wasRestart: boolean): void {
    this.restarts.onReboot(wasRestart);
    this.undoing.onReboot();
  }

  afterStep(): void {
    const { machine, person } = this.scene;
    for (const { name, origin } of person.asked.flatMap((call) => creationIn(call) ?? [])) {
      const made = origin && machine.view.records.find(({ session }) => session.name === name);
      if (made) person.origins.set(made.session.id, origin);
    }
    for (const promises of [this.access, this.shown, this.undoing]) promises.afterStep();
  }

  atRest(): void {
    this.shown.atRest();
    this.undoing.atRest();
  }

  private anyMove(target: Session, line: Line | undefined): void {
    const { machine, person, random } = this.scene;
    const session = target.id;
    const hasRoom = machine.view.records.length < MOST_SESSIONS;
    const agent = random.chance(0.5) ? target.agent : random.pick(AGENTS)?.[0];
    const { conversation } = line ?? {};
    const works = Boolean(conversation?.turn);
    random.act([
      [6, () => person.call('session/set', { session, settings: this.anyAccess() })],
      [hasRoom ? 1.5 : 0, () => person.call('session/fork', { session, agent, name: person.newName() })],
      [hasRoom ? 1 : 0, () => person.addSession({ continues: session })],
      [1, () => person.call('session/resume', { session, replaceEnvironment: true })],
      [2, () => person.call(random.pick(LOOKS) ?? 'message/list', { session })],
      [1.5, () => void machine.shutDown('restart', random.chance(0.6))],
      [works ? 3 : 0, () => line && this.run(line)],
      [works ? 2 : 0, () => line && this.leaveRunning(line)],
      [works ? 1 : 0, () => line && this.edit(line)],
      [works ? 0.5 : 0, () => conversation?.failToLoad(`server${++this.names}`)],
      [
        conversation?.background.length ? 2 : 0,
        () => conversation?.leaveRunning(conversation.background.slice(1)),
      ],
      [0.5, () => this.rewind(session)],
    ]);
  }

  /** Turns come to their ends, so that there is something to take back. */
  private workAndRewind({ id: session, turn, rewinding }: Session, line: Line | undefined): void {
    const { machine, person, random } = this.scene;
    const mayRewind = !rewinding && machine.checkpoints.files.size > 0;
    const last = this.undoing.done.get(session);
    const undo = { session, to: 'undo', undoes: last?.number, otherwise: 'keep' };
    const request = machine.view.records.flatMap(({ requests }) => requests)[0];
    random.act([
      [machine.checkpoints.pending.length > 0 ? 40 : 0, () => machine.settleCheckpoint(random.chance(0.2))],
      [line && !line.isQuiet ? 40 : 0, () => line?.flow()],
      [line?.conversation.turn ? 10 : 0, () => line?.conversation.work()],
      [line?.conversation.turn ? 8 : 0, () => line && this.edit(line)],
      [request ? 5 : 0, () => request && person.decide(request)],
      [turn ? 0 : 3, () => person.send(session)],
      [1, () => this.undoing.write('the person')],
      [mayRewind ? (turn ? 1 : 6) : 0, () => this.rewind(session)],
      [last && !rewinding ? 8 : 0, () => person.call('rewind/apply', undo)],
    ]);
  }

  private rewind(session: string): void {
    const { machine, person, random } = this.scene;
    const to = random.chance(0.6) ? 1 + random.below(machine.store.turns.count(session)) : undefined;
    person.call('rewind/apply', {
      session,
      to,
      scope: 'files',
      otherwise: 'keep',
      interrupt: random.chance(0.3),
    });
  }

  private edit(line: Line): void {
    const path = this.undoing.write(line.session);
    const files = [{ ...describe(path, true), movedTo: null, diff: '' }];
    line.conversation.report({ kind: 'edit', id: path, subagent: null, status: 'done', text: path, files });
    if (this.scene.random.chance(0.8)) line.deliver();
  }

  private run({ conversation }: Line): void {
    const id = `command${++this.names}`;
    const outcome = { status: 'done', output: '', exitCode: 0, durationMs: 0 } as const;
    conversation.report({ kind: 'command', id, subagent: null, text: 'ls', ...outcome });
  }

  private leaveRunning({ conversation }: Line): void {
    const kind = this.scene.random.chance(0.5) ? 'command' : 'wake-up';
    conversation.leaveRunning([...conversation.background, { id: `task${++this.names}`, kind, text: 'ls' }]);
  }

  private anyAccess() {
    const { random } = this.scene;
    const access = random.pick(['read-only', 'read-only', 'workspace', 'workspace', 'full']);
    return { access, network: access === 'full' || random.chance(0.4) };
  }
}
