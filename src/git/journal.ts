/**
 * Every change to a repository is written down before it starts. Its gits outlive this process, and whatever they
 * leave half done is finished or undone from the record: at once, by the next supervisor, or before the next change.
 */
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { describeError } from '../model/problem.ts';
import { sleep, systemClock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import { namesIn, readJson } from '../system/files.ts';
import type { Log } from '../system/log.ts';
import { findProcess, findPrograms } from '../system/process-table.ts';
import { endFamily } from '../system/processes.ts';
import { Checkout, PATIENT } from './git.ts';
import { repositoryOf } from './layout.ts';
import { Locked } from './locks.ts';
import { Change, settle } from './settle.ts';

const POLL_MS = 100;

const NAMES: Record<Change['kind'], string> = {
  commit: 'A commit',
  'move-target': 'A merge',
  'begin-merge': 'A merge',
  'add-worktree': 'The making of a worktree',
  'delete-worktree': 'The removal of a worktree',
};

const Entry = z.object({ id: z.string(), repository: z.string(), root: z.string(), change: Change });
type Entry = z.infer<typeof Entry>;

export class Journal {
  /** Hears of a change that could be neither finished nor undone, with words for the person. */
  onUnsettled?: (place: { repository: string; root: string }, text: string) => void;
  private readonly underWay = new Set<string>();
  /** By repository, so that none waits for another. */
  private readonly recoveries = new Map<string, Promise<void>>();

  constructor(
    private readonly directory: string,
    private readonly environment: Environment,
    private readonly log: Log,
  ) {}

  /** `act` makes the change with the checkout that it is given, one command at a time. */
  async record<T>(
    root: Checkout,
    change: Change,
    act: (recorded: Checkout, id: string) => Promise<T>,
  ): Promise<T> {
    await this.recover(root);
    const entry = { id: randomUUID(), repository: repositoryOf(root.path), root: root.path, change };
    this.underWay.add(entry.id);
    let isComplete = false;
    try {
      mkdirSync(this.directory, { recursive: true, mode: 0o700 });
      writeFileSync(this.fileOf(entry.id, 'json'), JSON.stringify(entry), { mode: 0o600, flush: true });
      this.flush();
      const result = await act(this.marked(root, entry), entry.id);
      isComplete = true;
      return result;
    } finally {
      await this.close(entry, root, isComplete ? 'complete' : 'failed');
      this.underWay.delete(entry.id);
    }
  }

  /** Resolves once nothing that an earlier supervisor began in this repository is running or half done. */
  recover({ path, environment }: Checkout): Promise<void> {
    const repository = repositoryOf(path);
    const recovery = (this.recoveries.get(repository) ?? Promise.resolve()).then(async () => {
      for (const entry of this.left().filter((left) => left.repository === repository))
        await this.close(entry, new Checkout(entry.root, environment), 'cut-off');
    });
    this.recoveries.set(repository, recovery);
    return recovery;
  }

  async recoverAll(): Promise<void> {
    await Promise.all(
      this.left().map(({ repository }) => this.recover(new Checkout(repository, this.environment))),
    );
  }

  /** For when nothing may go on running. A target that is being moved gets there first, as the person's files move with it. */
  async stopAll(): Promise<void> {
    await Promise.all(this.left().map(({ id, change }) => change.kind !== 'move-target' && endGitsOf(id)));
    await this.recoverAll();
  }

  /** Never rejects. Only another git's lock keeps a record for later: any other failure would repeat for ever. */
  private async close(entry: Entry, root: Checkout, how: 'complete' | 'failed' | 'cut-off'): Promise<void> {
    const { id, change } = entry;
    try {
      const since = statSync(this.fileOf(id, 'json'), { throwIfNoEntry: false })?.mtimeMs;
      if (since === undefined) return;
      while (how === 'cut-off' && gitsOf(id).length > 0 && systemClock.now() < since + PATIENT.timeout)
        await sleep(systemClock, POLL_MS);
      if (how !== 'complete') await endGitsOf(id);
      if (existsSync(root.path)) {
        await settle(this.marked(root, entry), change, { id, since, isComplete: how === 'complete' });
      }
    } catch (error) {
      this.log(`${change.kind} in ${root.path} is not settled: ${describeError(error)}`);
      if (error instanceof Locked) return;
      this.tell(entry, error);
    }
    try {
      for (const ending of ['log', 'json'] as const) rmSync(this.fileOf(id, ending), { force: true });
      this.flush();
    } catch (error) {
      this.log(`${change.kind} in ${root.path} stays on record: ${describeError(error)}`);
    }
  }

  private tell(entry: Entry, error: unknown): void {
    const text = `${NAMES[entry.change.kind]} in ${entry.root} could be neither finished nor undone: ${describeError(error)} Look at \`git status\` there before you commit.`;
    try {
      this.onUnsettled?.(entry, text);
    } catch (failure) {
      this.log(`nobody was told of that: ${describeError(failure)}`);
    }
  }

  /** A record that came back after a power cut would undo what has been finished. */
  private flush(): void {
    const descriptor = openSync(this.directory, 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  private left(): Entry[] {
    return namesIn(this.directory)
      .filter((name) => name.endsWith('.json') && !this.underWay.has(basename(name, '.json')))
      .flatMap((name) => readJson(join(this.directory, name), Entry) ?? []);
  }

  private marked(root: Checkout, { id }: Entry): Checkout {
    return root.with({ change: { mark: markOf(id), log: this.fileOf(id, 'log') } });
  }

  private fileOf(id: string, ending: 'json' | 'log'): string {
    return join(this.directory, `${id}.${ending}`);
  }
}

/** An argument rather than a variable, which whatever a hook leaves running would inherit. */
function markOf(id: string): string {
  return `reeve.change=${id}`;
}

function gitsOf(id: string) {
  return findPrograms(/^(git|\w*sh)$/)
    .filter(({ args }) => args.includes(markOf(id)))
    .flatMap(({ pid }) => findProcess(pid) ?? []);
}

async function endGitsOf(id: string): Promise<void> {
  await Promise.all(gitsOf(id).map((git) => endFamily({ ...git, mark: id })));
}
