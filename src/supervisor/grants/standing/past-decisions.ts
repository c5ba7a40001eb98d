import { repositoryOf } from '../../../git/layout.ts';
import type { RequestContent } from '../../../model/request.ts';
import type { DecisionCount, Ledger } from '../../../store/ledger.ts';
import { originOf, type Places } from '../../runtime/origin.ts';
import type { Origin } from '../../step/surroundings.ts';
import { type Parts, partsOf } from '../policy/parts.ts';

const MOST_READ = 5000;

/** One thing that was asked for in one directory, and what the person has said to it. */
export interface Past {
  content: RequestContent;
  approved: number;
  denied: number;
  origin(): Origin;
  parts(): Parts;
}

/** The person's own decisions by repository. It reads only the ledger's new rows, and parses a command once. */
export class PastDecisions {
  private readonly byRepo = new Map<string, Map<string, Past>>();
  private readonly origins = new Map<string, Origin>();
  private lastSeq = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly places: Places,
  ) {}

  repositories(): string[] {
    this.catchUp();
    return [...this.byRepo.keys()];
  }

  in(repo: string): Past[] {
    this.catchUp();
    return [...(this.byRepo.get(repo)?.values() ?? [])];
  }

  private catchUp(): void {
    const lastSeq = this.ledger.lastSeq();
    if (lastSeq === this.lastSeq) return;
    const found = new Map<string, string>();
    for (const row of this.ledger.countDecisions(this.lastSeq, MOST_READ)) {
      const repo = row.repo ?? found.get(row.cwd) ?? repositoryOf(row.cwd);
      found.set(row.cwd, repo);
      this.pastOf(row, repo)[row.decision] += row.count;
    }
    this.lastSeq = lastSeq;
  }

  private pastOf({ content, cwd }: DecisionCount, repo: string): Past {
    const known = this.byRepo.get(repo) ?? new Map<string, Past>();
    this.byRepo.set(repo, known);
    const key = JSON.stringify([cwd, content]);
    const origin = () => this.originAt(cwd, repo);
    let parts: Parts | undefined;
    const past = known.get(key) ?? {
      content,
      approved: 0,
      denied: 0,
      origin,
      parts: () => (parts ??= partsOf(content, origin())),
    };
    known.set(key, past);
    return past;
  }

  private originAt(cwd: string, repo: string): Origin {
    const key = JSON.stringify([cwd, repo]);
    const origin = this.origins.get(key) ?? pastOriginOf({ id: '', cwd, repo }, this.places);
    this.origins.set(key, origin);
    return origin;
  }
}

/** Of an entry in the ledger, whose worktree may be gone by now. */
export function pastOriginOf(
  { id, cwd, repo }: { id: string; cwd: string; repo?: string },
  places: Places,
): Origin {
  const origin = originOf({ id, cwd, repo, environment: {} }, places);
  return { ...origin, repo: origin.firstRepo };
}
