/** An agent's server may listen elsewhere, and put only a link among the sockets. Such a link can be made again. */
import { existsSync, lstatSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { entriesIn } from '../../system/files.ts';

export class SocketLinks {
  private readonly targets = new Map<string, string>();

  constructor(private readonly sockets: string) {}

  note(): void {
    for (const { name } of entriesIn(this.sockets).filter((entry) => entry.isSymbolicLink())) {
      const link = join(this.sockets, name);
      try {
        this.targets.set(link, readlinkSync(link));
      } catch {
        // Its server has ended just now.
      }
    }
  }

  /** With the supervisor's own socket in place, a link that is gone was removed because its server has ended. */
  forgetMissing(): void {
    for (const link of this.targets.keys()) if (isMissing(link)) this.targets.delete(link);
  }

  restore(): void {
    for (const [link, target] of this.targets)
      if (isMissing(link) && existsSync(target)) symlinkSync(target, link);
  }
}

function isMissing(link: string): boolean {
  return !lstatSync(link, { throwIfNoEntry: false });
}
