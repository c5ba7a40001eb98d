/** A restart cuts no turn that a crash would have spared, none at all if it has waited, and loses no variable. */
import type { OpenOptions } from '../../../src/agents/contract.ts';
import type { Shutdown } from '../../../src/supervisor/restart/shut-down.ts';
import { recordsIn } from '../../rig/stored.ts';
import type { Call } from '../person.ts';
import { creationIn, isHeard, nameOf, type Scene, sessionOf } from './scene.ts';

export class RestartPromises {
  /** By the session, the turn of its agent that the restart under way must leave alone. */
  private readonly spared = new Map<string, object>();
  /** The names of the sessions that have lived through an end which hands no variables over. */
  private readonly bereft = new Set<string>();
  private hasRestarted = false;
  private begunAt = 0;

  constructor(private readonly scene: Scene) {}

  onAttempt(call: Call): void {
    const { name, origin } = creationIn(call) ?? {};
    if (name && this.bereft.has(nameOf(this.scene, origin))) this.bereft.add(name);
  }

  onShutdown(how: Shutdown, waited: boolean): void {
    if (how !== 'restart') return;
    this.begunAt = this.scene.machine.clock.now();
    for (const { session, conversation } of this.scene.machine.lines.values()) {
      const { turn } = conversation;
      const isSafe = waited || sessionOf(this.scene, session)?.capabilities.survivesCrash;
      if (turn && !turn.isCut && isSafe && isHeard(this.scene, session)) this.spared.set(session, turn);
    }
  }

  onCut(session: string): void {
    const { machine, promises } = this.scene;
    // A watchdog's time may come while it lasts.
    if (machine.clock.now() - this.begunAt >= 1000) return;
    const line = machine.lines.get(session);
    const isSpared = machine.isAlive && this.spared.get(session) === line?.conversation.turn;
    promises.expect(!isSpared, 'restart', `it cuts the turn of ${session}`);
  }

  onReboot(wasRestart: boolean): void {
    this.spared.clear();
    this.hasRestarted ||= wasRestart;
    if (!wasRestart)
      for (const { session } of recordsIn(this.scene.machine.store)) this.bereft.add(session.name);
  }

  onOpen({ session, environment }: OpenOptions): void {
    const mayLack = this.bereft.has(nameOf(this.scene, session));
    const promise = this.hasRestarted ? 'restart' : 'environment';
    this.scene.promises.expect(
      mayLack || 'DATABASE_URL' in environment,
      promise,
      `${session} has lost its variables`,
    );
  }
}
