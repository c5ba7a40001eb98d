/** A directory and its checkpoints. Files are only ever added or removed, so a path says all about one. */
import type { Pair, RestorePlan } from '../../src/checkpoints/model.ts';
import { MadeUpCheckpoints } from '../rig/made-up-checkpoints.ts';

const ENTRY = { blob: '', isLink: false, mode: 0o644 };

export class MadeUpFiles {
  readonly files = new Set<string>();
  readonly pending: MadeUpCheckpoints['pending'];
  /** Told before each attempt at a plan, with the session for which it was made. */
  onRestore = (_session: string, _plan: RestorePlan) => {};
  private readonly taking: MadeUpCheckpoints;
  private readonly taken = new Map<string, { session: string; files: Set<string> }>();

  /** `onTake` may settle a checkpoint at once. */
  constructor(onTake: () => void) {
    this.taking = new MadeUpCheckpoints(onTake);
    this.pending = this.taking.pending;
  }

  /** As one supervisor has them, which may crash between any two files that it writes. */
  reachedBy(survives: (moment: string) => boolean) {
    return {
      ...this.taking,
      take: async ({ session }: { session: string }) => {
        const { id } = await this.taking.take({ session });
        this.taken.set(id, { session, files: new Set(this.files) });
        return { id };
      },
      find: async (id: string) => (this.taken.has(id) ? { id, head: null } : null),
      changes: async (pair: Pair) => this.changes(pair),
      plan: async (pairs: (Pair & { except?: string[] })[], present: string) => this.plan(pairs, present),
      apply: (plan: RestorePlan) => this.apply(plan, survives),
    };
  }

  private filesAt(id: string): Set<string> {
    const checkpoint = this.taken.get(id);
    if (!checkpoint) throw new Error(`${id} was never taken.`);
    return checkpoint.files;
  }

  private changes({ before, after }: Pair) {
    const [old, now] = [this.filesAt(before), this.filesAt(after)];
    return [...new Set([...old, ...now])]
      .filter((path) => old.has(path) !== now.has(path))
      .map((path) => describe(path, now.has(path)));
  }

  private plan(pairs: (Pair & { except?: string[] })[], present: string): RestorePlan {
    const wanted = new Map<string, boolean>();
    for (const pair of pairs)
      for (const { path, change } of this.changes(pair))
        if (!pair.except?.includes(path)) wanted.set(path, change === 'delete');
    const files = [...wanted]
      .filter(([path, exists]) => this.filesAt(present).has(path) !== exists)
      .map(([path, exists]) => ({
        ...describe(path, exists),
        conflict: null,
        name: path,
        from: exists ? null : ENTRY,
        to: exists ? ENTRY : null,
      }));
    return { present, digest: JSON.stringify(files), files, skipped: [], folders: { remove: [], make: [] } };
  }

  private async apply(plan: RestorePlan, survives: (moment: string) => boolean) {
    const never = new Promise<never>(() => {});
    if (!survives('before a restore')) return never;
    this.onRestore(this.taken.get(plan.present)?.session ?? '', plan);
    for (const { path, to } of plan.files) {
      if (to) this.files.add(path);
      else this.files.delete(path);
      if (!survives('after a file was restored')) return never;
    }
    return { restored: plan.files.map(({ path }) => path), skipped: [] };
  }
}

export function describe(path: string, isAdded: boolean) {
  const change = isAdded ? ('add' as const) : ('delete' as const);
  return { path, change, added: Number(isAdded), removed: Number(!isAdded) };
}
