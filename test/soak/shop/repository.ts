/** The repository that the stories work in, its check, and what git says of both. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../../rig/world.ts';

/** The check fails while this file is there. */
export const FLAW = 'flaw';

/** A change of main, as its reflog has it. */
export interface Move {
  from: string;
  to: string;
  tree: string;
  isForward: boolean;
  /** As in `A file`. */
  changes: string[];
}

export class Repository {
  readonly path: string;
  readonly check: string;
  /** Names the tree of the files as they are on disk, and leaves the index alone. */
  private readonly treeScript: string;
  private readonly passedFile: string;

  constructor(private readonly world: World) {
    this.path = join(world.root, 'shop');
    this.treeScript = join(world.root, 'tree.sh');
    this.passedFile = join(world.root, 'passed');
    this.check = `sh ${join(world.root, 'check.sh')}`;
  }

  async create(): Promise<void> {
    writeFileSync(
      this.treeScript,
      'export GIT_INDEX_FILE="$TMPDIR/index-$$"\ngit add -A && git write-tree && rm "$GIT_INDEX_FILE"\n',
    );
    // It takes a moment, so that a kill can fall into it.
    writeFileSync(
      join(this.world.root, 'check.sh'),
      `set -e\nseen="$(git rev-parse main) $(sh ${this.treeScript})"\nsleep 0.3\ntest ! -e ${FLAW}\necho "$seen" >> ${this.passedFile}\n`,
    );
    mkdirSync(this.path);
    for (const name of ['diary', 'page-0']) writeFileSync(join(this.path, name), 'The beginning\n');
    await this.git('init', '-b', 'main');
    await this.git('config', 'user.name', 'Test');
    await this.git('config', 'user.email', 'test@example.invalid');
    await this.git('add', '-A');
    await this.git('commit', '-m', 'Begin');
  }

  async git(...args: string[]): Promise<string> {
    return (await this.world.git('-C', this.path, ...args)).stdout;
  }

  async lines(...args: string[]): Promise<string[]> {
    return (await this.git(...args)).split('\n').filter(Boolean);
  }

  async treeOf(directory: string): Promise<string> {
    return (await this.world.git('-C', directory, '-c', `alias.tree=!sh ${this.treeScript}`, 'tree')).stdout;
  }

  /** Whether the check passed on that tree while main was still where the move began. */
  hasPassed({ from, tree }: Move): boolean {
    return existsSync(this.passedFile) && readFileSync(this.passedFile, 'utf8').includes(`${from} ${tree}\n`);
  }

  /** Oldest first. */
  async moves(): Promise<Move[]> {
    const entries = (await this.lines('reflog', '--format=%H %T', 'main')).reverse();
    const moves = [];
    for (const [index, entry] of entries.slice(1).entries()) {
      const [[from], [to, tree]] = [entries[index].split(' '), entry.split(' ')];
      const isForward = (await this.git('merge-base', from, to)) === from;
      const changes = await this.lines('diff', '--name-status', '--no-renames', from, to);
      moves.push({ from, to, tree, isForward, changes: changes.map((line) => line.replace('\t', ' ')) });
    }
    return moves;
  }

  /** Whether any branch or worktree has the file. */
  async holds(file: string): Promise<boolean> {
    if (await this.git('log', '--branches', '--format=%H', '--', file)) return true;
    const worktrees = await this.lines('worktree', 'list', '--porcelain');
    return worktrees.some((line) => line.startsWith('worktree ') && existsSync(join(line.slice(9), file)));
  }
}
