/** What the person is told when a file that they loaded with `--follow` has changed. */
import type { Grant } from './grant.ts';

export interface ChangedFile {
  path: string;
  changedAt: number;
}

/** Each once. */
export function changedFilesOf(grants: readonly Grant[]): ChangedFile[] {
  const files = grants.flatMap(({ followed, ended }) =>
    followed?.changedAt === undefined || (ended && !ended.withFile)
      ? []
      : [{ path: followed.path, changedAt: followed.changedAt }],
  );
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

/** Not yet cleaned. */
export function describeChangedFile(path: string): string {
  return `${path} was changed or deleted, so it allows nothing now. Its earlier deny grants stay, and nothing new in it counts. Read it, then run \`reeve grant load\` on it.`;
}
