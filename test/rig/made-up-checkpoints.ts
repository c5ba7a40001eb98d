/** Stands in for the checkpoints. Each one is taken, or fails, when the test says so. */
import { Problem } from '../../src/model/problem.ts';

const refuse = () => Promise.reject(new Problem('not-found', 'A made-up checkpoint has no files.'));

export class MadeUpCheckpoints {
  /** Those that have been asked for, oldest first. */
  readonly pending: { session: string; settle(error?: Error): void }[] = [];
  private count = 0;

  /** `onTake` may settle it at once. */
  constructor(private readonly onTake = () => {}) {}

  take({ session }: { session: string }): Promise<{ id: string }> {
    const id = `checkpoint ${++this.count}`;
    return new Promise((resolve, reject) => {
      this.pending.push({ session, settle: (error) => (error ? reject(error) : resolve({ id })) });
      this.onTake();
    });
  }

  async changes({ before, after }) {
    return [{ path: `${before} to ${after}`, change: 'update', added: 1, removed: 0 }];
  }

  readonly drop = async () => {};
  readonly find = async () => null;
  readonly diff = async () => [];
  readonly sessions = async () => [];
  readonly size = async () => 0;
  readonly collect = async () => 0;
  readonly gaps = async () => ({ gaps: [], notes: [] });
  readonly plan = refuse;
  readonly planDiscard = refuse;
  readonly planContents = refuse;
}
