/** The target moves only to a commit that has passed: once for each landing, and for the oldest first. */
import { isUnderWay, type Landing } from '../../../src/model/landing.ts';
import { recordsIn } from '../../rig/stored.ts';
import { TARGET } from './repository.ts';
import type { Scene } from './scene.ts';

const hasTurn = (landing?: Landing) => ['building', 'checking', 'moving'].includes(landing?.phase ?? '');

export class LandingPromises {
  /** By the session, the commit of its latest move. */
  private readonly moves = new Map<string, string>();
  private readonly moved = new Set<string>();
  /** By their ids, as they were after the last step. */
  private before = new Map<string, Landing>();

  constructor(private readonly scene: Scene) {
    scene.git.onMove = (from, to) => this.onMove(from, to);
  }

  afterStep(): void {
    const { machine, promises } = this.scene;
    const landings = machine.view.records.flatMap(({ session }) => session.landing ?? []);
    const waiting = landings.filter(
      ({ id, phase }) => phase === 'queued' && this.before.get(id)?.phase === 'queued',
    );
    for (const { id, queuedAt } of landings.filter(
      (each) => hasTurn(each) && !hasTurn(this.before.get(each.id)),
    )) {
      const older = waiting.find((other) => other.queuedAt < queuedAt);
      // One that a full disk has failed asks for its turn again only a second later.
      promises.expect(
        !older || machine.isBehind,
        'tested',
        `the landing ${id} went before the older ${older?.id}`,
      );
    }
    this.before = new Map(landings.map((landing) => [landing.id, landing]));
  }

  atRest(): void {
    const { machine, promises, git } = this.scene;
    const tip = git.repository.branches.get(TARGET);
    for (const { id, landing, landed, children } of machine.supervisor.sessions()) {
      // Its session's work is not over, and each has the person told why.
      const isHeldUp =
        ['waiting', 'handed-back'].includes(landing?.phase ?? '') &&
        (children?.stuck || machine.supervisor.runner(id).record.run);
      promises.expect(
        !isUnderWay(landing) || Boolean(isHeldUp),
        'bounded',
        `the landing of ${id} stays ${landing?.phase}`,
      );
      const moved = this.moves.get(id);
      promises.expect(
        landed?.commit === moved,
        'tested',
        `${id} moved ${TARGET} to ${moved}, and shows ${landed?.commit}`,
      );
      promises.expect(
        !moved || git.repository.isAncestor(moved, tip),
        'tested',
        `${TARGET} has lost ${moved}`,
      );
    }
  }

  private onMove(from: string, to: string): void {
    const { machine, promises, git } = this.scene;
    promises.expect(git.passed.has(to), 'tested', `${TARGET} moved to ${to}, which has not passed`);
    promises.expect(git.repository.isAncestor(from, to), 'tested', `${to} lacks ${from}`);
    const { id, landing } =
      recordsIn(machine.store).find(
        ({ session: { landing } }) => landing?.phase === 'moving' && landing.tested?.to === to,
      )?.session ?? {};
    promises.expect(Boolean(landing), 'written', `no landing on record moves ${TARGET} to ${to}`);
    if (!id || !landing) return;
    promises.expect(!this.moved.has(landing.id), 'tested', `the landing ${landing.id} moved ${TARGET} twice`);
    this.moved.add(landing.id);
    this.moves.set(id, to);
  }
}
