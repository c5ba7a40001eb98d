import { setImmediate } from 'node:timers/promises';
import { repositoryOf } from '../../../git/layout.ts';
import type { RequestContent } from '../../../model/request.ts';
import type { DecisionCount, Ledger } from '../../../store/ledger.ts';
import { commandLineOf } from '../../../system/command-line.ts';
import { originOf, type Places } from '../../runtime/origin.ts';
import type { Origin } from '../../step/surroundings.ts';
import { type Parts, partsOf } from '../policy/parts.ts';

const MOST_READ = 5000;
/** Rows of the ledger, of which most are not the person's. The sessions go on between two pages. */
const PAGE = 500;

/** One thing that was asked for in a repository, and what the person has said to it. */
export interface Past {
  content: RequestContent;
  approved: number;
  denied: number;
  /** `origin` is that of the main checkout. */
  parts(origin: Origin): Parts;
}

export interface History {
  origin: Origin;
  pasts: Past[];
}

/** The person's own decisions by repository. It reads only the ledger's new rows, and parses a command once. */
export class PastDecisions {
  private readonly byRepo = new Map<string, Map<string, Past>>();
  private lastSeq = 0;
  private reading = Promise.resolve();

  constructor(
    private readonly ledger: Ledger,
    private readonly places: Places,
  ) {}

  async repositories(): Promise<string[]> {
    await this.catchUp();
    return [...this.byRepo.keys()];
  }

  async in(repo: string): Promise<History> {
    await this.catchUp();
    const origin = originOf({ id: '', cwd: repo, repo, environment: {} }, this.places);
    return { origin: { ...origin, repo }, pasts: [...(this.byRepo.get(repo)?.values() ?? [])] };
  }

  /** One reader at a time, or a row would count twice. */
  private catchUp(): Promise<void> {
    const read = () => this.readNewRows();
    this.reading = this.reading.then(read, read);
    return this.reading;
  }

  private async readNewRows(): Promise<void> {
    const [after, latest] = [this.lastSeq, this.ledger.lastSeq()];
    this.lastSeq = latest;
    const found = new Map<string, string>();
    let left = MOST_READ;
    for (let upTo = latest; upTo > after && left > 0; upTo -= PAGE) {
      if (upTo < latest) await setImmediate();
      for (const row of this.ledger.countDecisions(Math.max(after, upTo - PAGE), upTo)) {
        const repo = row.repo ?? found.get(row.cwd) ?? repositoryOf(row.cwd);
        if (row.repo === null) found.set(row.cwd, repo);
        this.pastOf(row, repo)[row.decision] += row.count;
        left -= row.count;
      }
    }
  }

  private pastOf(row: DecisionCount, repo: string): Past {
    const known = this.byRepo.get(repo) ?? new Map<string, Past>();
    this.byRepo.set(repo, known);
    const content = movedTo(repo, row);
    const key = JSON.stringify(content);
    let parts: Parts | undefined;
    const past = known.get(key) ?? {
      content,
      approved: 0,
      denied: 0,
      parts: (origin: Origin) => (parts ??= partsOf(content, origin)),
    };
    known.set(key, past);
    return past;
  }
}

/** Most worktrees are gone by now, so a command counts as if it had been asked for in the main checkout. */
function movedTo(repo: string, { content, cwd }: DecisionCount): RequestContent {
  if (content.kind !== 'command' || content.cwd !== cwd) return content;
  const staying = `${commandLineOf(['cd', cwd])} && `;
  const command = content.command.startsWith(staying)
    ? content.command.slice(staying.length)
    : content.command;
  return { ...content, command, cwd: repo };
}
