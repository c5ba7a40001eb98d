/** A repository in memory: commits, branches and working trees. Files merge as wholes. */
export type Files = Readonly<Record<string, string>>;

export interface WorkingTree {
  branch: string;
  files: Files;
  /** The other side of a merge that is under way. */
  merging?: string;
}

export const TARGET = 'main';
export const MARKED = '<<<<<<<';

export function differing(a: Files, b: Files): string[] {
  return Object.keys({ ...a, ...b }).filter((name) => a[name] !== b[name]);
}

export function mergeFiles(base: Files, ours: Files, theirs: Files): { files: Files; conflicts: string[] } {
  const files = { ...ours };
  const conflicts = differing(base, theirs).filter(
    (name) => ![base[name], theirs[name]].includes(ours[name]),
  );
  for (const name of differing(base, theirs)) {
    if (conflicts.includes(name)) files[name] = MARKED;
    else if (name in theirs) files[name] = theirs[name];
    else delete files[name];
  }
  return { files, conflicts };
}

/** What the check asks. Each of the two passes alone, so that work can be red only after merging. */
export function isGreen(files: Files): boolean {
  return !(files.left && files.right) && !Object.values(files).includes(MARKED);
}

export class Repository {
  readonly branches = new Map<string, string>();
  /** By their paths. */
  readonly trees = new Map<string, WorkingTree>();
  private readonly commits = new Map<string, { files: Files; history: Set<string> }>();

  constructor(readonly root: string) {
    this.branches.set(TARGET, this.commit({}));
    this.trees.set(root, { branch: TARGET, files: {} });
  }

  commit(files: Files, ...parents: string[]): string {
    const id = `commit${this.commits.size}`;
    const earlier = parents.flatMap((parent) => [...this.commits.get(parent).history]);
    this.commits.set(id, { files, history: new Set([id, ...earlier]) });
    return id;
  }

  /** Commits the files of a working tree on its branch. */
  commitIn(path: string, files = this.trees.get(path).files): string {
    const tree = this.trees.get(path);
    const id = this.commit(files, this.headOf(path), ...(tree.merging ? [tree.merging] : []));
    this.branches.set(tree.branch, id);
    tree.merging = undefined;
    return id;
  }

  resetIn(path: string, commit: string): void {
    const { branch } = this.trees.get(path);
    this.branches.set(branch, commit);
    this.trees.set(path, { branch, files: this.filesOf(commit) });
  }

  headOf(path: string): string {
    return this.branches.get(this.trees.get(path).branch);
  }

  resolve(path: string, name: string): string | null {
    if (name === 'HEAD') return this.headOf(path);
    if (name === 'MERGE_HEAD') return this.trees.get(path).merging ?? null;
    return this.commits.has(name) ? name : (this.branches.get(name.replace('refs/heads/', '')) ?? null);
  }

  filesOf(commit: string): Files {
    return this.commits.get(commit).files;
  }

  isAncestor(commit: string, of: string): boolean {
    return this.commits.get(of).history.has(commit);
  }

  merge(ours: string, theirs: string) {
    const base = [...this.commits.keys()].findLast(
      (id) => this.isAncestor(id, ours) && this.isAncestor(id, theirs),
    );
    return mergeFiles(this.filesOf(base), this.filesOf(ours), this.filesOf(theirs));
  }
}
