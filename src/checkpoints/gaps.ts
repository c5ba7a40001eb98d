/** Words for what a checkpoint does not cover. */
import { Omission } from './model.ts';

const NAMED = 3;

export interface Gap {
  /** A folder stands for all that is in it. */
  path: string;
  reason: Omission;
}

export function describeBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['bytes', 'KB', 'MB', 'GB'][power]}`;
}

/** Completes "because …". */
export function explainOmission(reason: Omission, maxFileBytes: number): string {
  return {
    ignored: 'git ignores it',
    large: `it is above ${describeBytes(maxFileBytes)}`,
    repository: 'it is in a nested repository',
    unreadable: 'it cannot be read',
    reserved: 'it belongs to Reeve or to git',
  }[reason];
}

/** A sentence for each kind that applies. */
export function describeGaps(gaps: Gap[], maxFileBytes: number): string[] {
  const kinds: Record<Omission, string> = {
    ignored: 'Ignored files',
    large: `Files above ${describeBytes(maxFileBytes)}`,
    repository: 'Nested repositories',
    unreadable: 'Unreadable files',
    reserved: "Reeve's and git's own files",
  };
  return Omission.options.flatMap((kind) => {
    const paths = gaps.filter(({ reason }) => reason === kind).map(({ path }) => path);
    const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : '';
    return paths.length > 0
      ? [`${kinds[kind]} are not covered: ${paths.slice(0, NAMED).join(', ')}${more}.`]
      : [];
  });
}
