import { z } from 'zod';

export const FileChange = z.object({
  path: z.string(),
  change: z.enum(['add', 'update', 'delete']),
  movedTo: z.string().nullable(),
  /** Unified hunks, each under its `@@` line, with no file header. */
  diff: z.string(),
  added: z.number(),
  removed: z.number(),
});
export type FileChange = z.infer<typeof FileChange>;

export function fileChange(file: Omit<FileChange, 'added' | 'removed'>): FileChange {
  const count = (lineStart: RegExp) => file.diff.match(lineStart)?.length ?? 0;
  return { ...file, added: count(/(?:^|\n)\+/g), removed: count(/(?:^|\n)-/g) };
}

/** The single hunk that adds or deletes a whole file. */
export function wholeFileDiff(change: 'add' | 'delete', content: string): string {
  if (content === '') return '';
  const lines = content.replace(/\n$/, '').split('\n');
  const header = change === 'add' ? `@@ -0,0 +1,${lines.length} @@` : `@@ -1,${lines.length} +0,0 @@`;
  const sign = change === 'add' ? '+' : '-';
  return `${[header, ...lines.map((line) => sign + line)].join('\n')}\n`;
}

export function unifiedDiff(files: FileChange[]): string {
  return files
    .map(({ path, change, movedTo, diff }) => {
      const before = change === 'add' ? '/dev/null' : path;
      const after = change === 'delete' ? '/dev/null' : (movedTo ?? path);
      return `--- ${before}\n+++ ${after}\n${diff}`;
    })
    .join('');
}

/** Names the files in a few words: `src/a.ts`, or `src/a.ts and 2 more`. */
export function describeFiles([first, ...others]: FileChange[]): string {
  if (!first) return 'files';
  return others.length === 0 ? first.path : `${first.path} and ${others.length} more`;
}

/** A rename writes at both ends. */
export function pathsOf(files: FileChange[]): string[] {
  return files.flatMap(({ path, movedTo }) => (movedTo === null ? [path] : [path, movedTo]));
}
