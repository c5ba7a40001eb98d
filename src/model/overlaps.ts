import { hostOf } from './host.ts';
import type { Session } from './session.ts';

type Worker = Pick<Session, 'id' | 'work'>;

export interface Overlap {
  /** The other session's id. */
  session: string;
  files: string[];
}

/** Which sessions have changed the same files. Hundreds may share one, so pairs are made only when asked for. */
export class Overlaps {
  private readonly changers = new Map<string, string[]>();

  constructor(sessions: Worker[]) {
    for (const session of sessions) {
      for (const file of session.work?.files ?? []) {
        const ids = this.changersOf(session, file);
        if (ids.push(session.id) === 1) this.changers.set(keyOf(session, file), ids);
      }
    }
  }

  has(session: Worker): boolean {
    return session.work?.files.some((file) => this.changersOf(session, file).length > 1) ?? false;
  }

  of(session: Worker): Overlap[] {
    const shared = new Map<string, string[]>();
    for (const file of session.work?.files ?? []) {
      for (const other of this.changersOf(session, file)) {
        const files = shared.get(other) ?? [];
        if (files.push(file) === 1) shared.set(other, files);
      }
    }
    shared.delete(session.id);
    return Array.from(shared, ([other, files]) => ({ session: other, files }));
  }

  private changersOf(session: Worker, file: string): string[] {
    return this.changers.get(keyOf(session, file)) ?? [];
  }
}

/** The same path on two machines is two files. */
function keyOf({ id, work }: Worker, file: string): string {
  return `${hostOf(id)}\0${work?.repository}\0${file}`;
}
