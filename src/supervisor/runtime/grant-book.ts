import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { activeDenials, type FileVersion, type Grant, grantState, lastMomentOf } from '../../model/grant.ts';
import { LIMITS } from '../../model/limits.ts';
import type { OverviewChange } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { DAY } from '../../model/time-units.ts';
import type { CallProof } from '../../store/calls.ts';
import type { Store } from '../../store/store.ts';
import type { Clock } from '../../system/clock.ts';
import type { GrantSnapshot } from '../step/surroundings.ts';
import { changedPin } from './pins.ts';

/** A grant stays in sight this long past its expiry, to explain why a request was asked. */
const KEPT_MS = DAY;

interface Dependencies {
  store: Store;
  clock: Clock;
  newId(): string;
  publish(changes: OverviewChange[]): void;
}

export function isSameStanding(a: Grant, b: Grant): boolean {
  const meaningOf = ({ cover, deny, session, dir, repo, pins }: Grant) => [
    cover,
    deny,
    session,
    dir,
    repo,
    pins,
  ];
  return Boolean(a.always && b.always) && isDeepStrictEqual(meaningOf(a), meaningOf(b));
}

/** It has not ended, or only until its file is loaded again. */
function mayApply({ ended }: Grant): boolean {
  return !ended || Boolean(ended.withFile);
}

/** The grants, kept in memory for judging and changed only through the store. */
export class GrantBook {
  paused: boolean;
  /** It may be called in the middle of a step. */
  onFileChanged: ((path: string, grants: Grant[]) => void) | undefined;
  private grants: Grant[];

  constructor(private readonly deps: Dependencies) {
    this.paused = deps.store.marks.get('paused', z.boolean().catch(true)) ?? false;
    this.grants = deps.store.grants.expiringAfter(deps.clock.now() - KEPT_MS);
  }

  get all(): Grant[] {
    return this.grants;
  }

  /** For one judgement. A grant whose pin is found changed lapses for good, there and then, and so with its followed file. */
  snapshot(): GrantSnapshot {
    const changed = new Map<string, string | undefined>();
    return {
      grants: this.grants,
      paused: this.paused,
      now: this.deps.clock.now(),
      changedPin: ({ id, pins, followed }) => {
        if (changed.has(id)) return changed.get(id);
        if (followed && changedPin({ pins: [followed] })) {
          changed.set(id, followed.path);
          this.noteChanged(followed);
          return followed.path;
        }
        const pin = changedPin({ pins });
        changed.set(id, pin);
        const grant = pin && this.grants.find((each) => each.id === id);
        if (grant) this.write([], [this.ended(grant, 'lapsed', `${pin} changed`)]);
        return pin;
      },
    };
  }

  /** With pins checked now, so that none is listed as active that would not apply. */
  list(): Grant[] {
    const { grants, now, changedPin } = this.snapshot();
    for (const grant of grants) if (grantState(grant, now) === 'active') changedPin(grant);
    return this.grants;
  }

  /** The standing grant in force that means the same as this one. Not a file's, which would end with its entry. */
  twinOf(grant: Grant): Grant | undefined {
    return this.grants.find((other) => !other.ended && other.file === null && isSameStanding(grant, other));
  }

  checkRoomFor(count: number): void {
    const now = this.deps.clock.now();
    const active = this.grants.filter((grant) => grantState(grant, now) === 'active');
    if (active.length + count > LIMITS.activeGrants)
      throw new Problem('failed', `At most ${LIMITS.activeGrants} grants can be active. Revoke some.`);
  }

  add(grants: Grant[], proof?: CallProof): void {
    if (grants.length > 0)
      this.write(
        grants.map((grant) => ({ grant, fingerprint: null })),
        [],
        proof,
      );
  }

  /** A fork or a successor is held to what its original was. */
  copyDenials(original: string, session: string): void {
    const { newId, clock } = this.deps;
    const denials = activeDenials(this.grants, clock.now()).filter((grant) => grant.session === original);
    this.add(denials.map(({ goal, followed, ...grant }) => ({ ...grant, id: newId(), session, file: null })));
  }

  /** Adds those that are new, and puts back in force, with the uses they had left, those that ended with their run. */
  reinstate(grants: Grant[]): void {
    const { store } = this.deps;
    this.add(grants.filter(({ id }) => !store.grants.byId(id)));
    const ended = grants.filter(({ id, deny }) => {
      const stored = store.grants.byId(id);
      return stored?.unreadable ? deny : stored?.ended?.withRun;
    });
    this.reopen(ended);
  }

  /** Puts them in force as they are given, but with the uses that they had left. */
  reopen(grants: Grant[]): void {
    const { store } = this.deps;
    if (grants.length === 0) return;
    store.transaction('power-loss', () => {
      for (const grant of grants) store.grants.reopen({ ...grant, ended: null });
    });
    this.reread(grants.map(({ id }) => id));
  }

  /** All that were ever loaded from it, also those that are long out of sight. */
  ofFile(file: string): Grant[] {
    return this.deps.store.grants.expiringAfter(-1).filter((grant) => grant.file === file);
  }

  /** Adds a file's new entries, saves those that `stay`, and revokes the grants that have left it, all or nothing. */
  syncFile(added: { grant: Grant; fingerprint: string }[], stay: Grant[], left: Grant[]): void {
    const unfollowed = left.map(({ followed, ...grant }): Grant => grant);
    const gone = unfollowed.filter(mayApply).map((grant) => this.ended(grant, 'revoked', 'it left its file'));
    // A standing grant has nothing to refill, so its entry may come back, as it does with a branch.
    const mayReturn = gone.filter(({ always }) => always);
    this.write(
      added,
      [...stay, ...gone, ...unfollowed.filter((grant) => !mayApply(grant))],
      undefined,
      mayReturn,
    );
  }

  /** A followed file is no longer what the person loaded. Its allow grants lapse, and its deny grants stay. */
  noteChanged({ path, sha256 }: FileVersion): void {
    const at = this.deps.clock.now();
    const why = `${path} changed. Read it, then run \`reeve grant load\` on it`;
    const marked = this.grants
      .filter(
        ({ followed, ended }) =>
          !ended && followed?.path === path && followed.sha256 === sha256 && followed.changedAt === undefined,
      )
      .map(
        (grant): Grant => ({
          ...grant,
          followed: { path, sha256, changedAt: at },
          ended: grant.deny ? null : { how: 'lapsed', why, at, withFile: true },
        }),
      );
    if (marked.length === 0) return;
    this.write([], marked);
    this.onFileChanged?.(path, marked);
  }

  revoke(which: (grant: Grant) => boolean, why: string): void {
    const live = this.grants.filter((grant) => mayApply(grant) && which(grant));
    if (live.length > 0)
      this.write(
        [],
        live.map((grant) => this.ended(grant, 'revoked', why)),
      );
  }

  setPaused(paused: boolean, proof?: CallProof): void {
    const { store, clock, publish } = this.deps;
    store.transaction('power-loss', () => {
      store.marks.set('paused', paused);
      if (proof) store.calls.save(proof, clock.now());
    });
    this.paused = paused;
    publish([{ type: 'paused', paused }]);
  }

  /** Reads back grants whose rows a transaction has changed. */
  reread(ids: string[]): void {
    const changed = [...new Set(ids)].flatMap((id) => this.deps.store.grants.byId(id) ?? []);
    if (changed.length === 0) return;
    const byId = new Map([...this.grants, ...changed].map((grant) => [grant.id, grant]));
    const oldest = this.deps.clock.now() - KEPT_MS;
    this.grants = [...byId.values()].filter((grant) => lastMomentOf(grant) > oldest);
    this.deps.publish(changed.map((grant) => ({ type: 'grant-changed', grant })));
  }

  private ended(grant: Grant, how: 'revoked' | 'lapsed', why: string): Grant {
    return { ...grant, ended: { how, why, at: this.deps.clock.now() } };
  }

  private write(
    added: { grant: Grant; fingerprint: string | null }[],
    changed: Grant[],
    proof?: CallProof,
    forgotten: Grant[] = [],
  ): void {
    const { store, clock } = this.deps;
    if (added.length > 0) this.checkRoomFor(added.length);
    store.transaction('power-loss', () => {
      for (const { grant, fingerprint } of added) store.grants.add(grant, fingerprint);
      for (const grant of changed) store.grants[grant.ended ? 'end' : 'reopen'](grant);
      for (const { id } of forgotten) store.grants.forgetFingerprint(id);
      if (proof) store.calls.save(proof, clock.now());
    });
    this.reread([...added.map(({ grant }) => grant), ...changed].map(({ id }) => id));
  }
}
