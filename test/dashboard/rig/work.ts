import { fileChange } from '../../../src/model/file-change.ts';
import type { LandPreview } from '../../../src/model/landing.ts';
import type { Session } from '../../../src/model/session.ts';
import type { DiffFile, MergePreview } from '../../../src/model/work.ts';
import type { MemorySource } from './memory-source.ts';
import { CWD } from './samples.ts';

export function inWorktree(name: string, files = ['src/token.ts']): Partial<Session> {
  const path = `${CWD}-trees/${name}`;
  return {
    worktree: { path, branch: `reeve/${name}`, source: CWD, target: 'main', setup: 'done' },
    work: { repository: CWD, root: path, startCommit: null, edited: [], files, added: 3, removed: 1 },
  };
}

export function changed(path: string, diff: string, fields: Partial<DiffFile> = {}): DiffFile {
  return { ...fileChange({ path, change: 'update', movedTo: null, diff }), note: null, ...fields };
}

export const TOKEN = changed(
  'src/token.ts',
  `@@ -1,3 +1,3 @@
 export function isValid(token, now) {
-  return now < token.expiresAt;
+  return now < token.expiresAt + SKEW;
 }
@@ -20,1 +20,2 @@ function renew
 const a = 1;
+const SKEW = 30;
`,
);
export const NOTES = changed('NOTES.md', '@@ -0,0 +1,1 @@\n+Allow for skew\n', { change: 'add' });

export function landing(merge: Partial<MergePreview['merge']> = {}): MergePreview {
  return {
    tree: 'tree-1',
    branch: 'reeve/one',
    uncommitted: ['src/token.ts', 'NOTES.md'],
    message: 'Make the login test pass',
    merge: merge && { target: 'main', commits: 0, conflicts: [], obstacle: null, ...merge },
  };
}

export function serveWork({ handlers }: MemorySource, files = [TOKEN, NOTES], found = landing()): void {
  handlers['work/diff'] = () => ({ against: 'main', isShared: false, files });
  handlers['work/landing'] = () => found;
  handlers['work/commit'] = () => ({ commit: 'abc1234def', files: found.uncommitted });
  handlers['work/merge'] = ({ into = '' }) => ({
    outcome: 'merged',
    target: into,
    commit: 'abc1234def',
    conflicts: [],
  });
}

export function landPreview(fields: Partial<LandPreview> = {}): LandPreview {
  return {
    tree: 'tree-1',
    target: 'main',
    commits: 0,
    uncommitted: ['src/token.ts'],
    message: 'Allow for clock skew',
    checks: [{ command: 'npm test', from: 'repository' }],
    sandboxed: true,
    conflicts: [],
    unverified: null,
    obstacle: null,
    remote: 'origin',
    defaults: {},
    ...fields,
  };
}

/** Without this, the supervisor is one that cannot land. */
export function serveLanding(source: MemorySource, fields: Partial<LandPreview> = {}): void {
  source.handlers['land/preview'] = ({ into = 'main', checks = [] }) => {
    const preview = landPreview({ target: into, ...fields });
    const typed = checks.map((command) => ({ command, from: 'call' as const }));
    return { ...preview, checks: [...preview.checks, ...typed] };
  };
  source.handlers['land/start'] = ({ session, wishes }) => {
    const landing = { id: 'l1', wishes, target: 'main', queuedAt: 0, phase: 'queued' as const, handBacks: 0 };
    source.change({ type: 'session-changed', session, fields: { landing } });
    return { id: landing.id };
  };
}
