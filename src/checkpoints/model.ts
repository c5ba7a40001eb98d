import { z } from 'zod';
import { ChangedFile } from '../model/past-turn.ts';
import type { Name } from './names.ts';

export const Omission = z.enum(['ignored', 'large', 'repository', 'unreadable', 'reserved']);
/** Why something is not covered. `reserved` is Reeve's own folder, and names that git keeps for itself. */
export type Omission = z.infer<typeof Omission>;

export const Checkpoint = z.object({
  /** All that a caller needs to keep. */
  id: z.string(),
  /** With its links resolved. */
  directory: z.string(),
  /** The same for two checkpoints of the same files and modes. */
  digest: z.string(),
  head: z.string().nullable(),
  branch: z.string().nullable(),
  /** The size above which a file was left out. */
  maxFileBytes: z.number(),
  store: z.string(),
  tree: z.string(),
  manifest: z.string(),
  /** Names in folders that it does not cover, which a plan found missing. Undoing that plan deletes them again. */
  absent: z.array(z.string()).optional(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

/** The ids of two checkpoints. */
export interface Pair {
  before: string;
  after: string;
}

export interface Limits {
  /** A larger file is not covered. */
  maxFileBytes: number;
  /** A directory with more files and folders, or more bytes to cover, is refused. */
  maxFiles: number;
  maxBytes: number;
}

export const DEFAULT_LIMITS: Limits = { maxFileBytes: 10 * 2 ** 20, maxFiles: 100_000, maxBytes: 2 ** 30 };

/** A file or link. A link's `mode` is 0. */
export const Entry = z.object({ blob: z.string(), isLink: z.boolean(), mode: z.number() });
export type Entry = z.infer<typeof Entry>;

export function isSameContent(one: Entry | null, other: Entry | null): boolean {
  return one?.blob === other?.blob && one?.isLink === other?.isLink;
}

export function isSameEntry(one: Entry | null, other: Entry | null): boolean {
  return isSameContent(one, other) && one?.mode === other?.mode;
}

export interface Change {
  name: Name;
  before: Entry | null;
  after: Entry | null;
}

export const Conflict = z.enum(['lines', 'binary', 'existence', 'kind', 'mode']);
export type Conflict = z.infer<typeof Conflict>;

/** `change` and the counts are what applying it does. */
export const PlannedFile = ChangedFile.extend({
  /** How someone else's change clashes. Applying it then takes back that part of their change too. */
  conflict: Conflict.nullable(),
  name: z.string(),
  from: Entry.nullable(),
  to: Entry.nullable(),
});
export type PlannedFile = z.infer<typeof PlannedFile>;

/** A file that is left as it is. `reason` completes "PATH is left as it is, because …". */
const Skipped = z.object({ path: z.string(), reason: z.string() });
type Skipped = z.infer<typeof Skipped>;

/** Plain data, to be stored until it has been applied. It lasts as long as its `present` checkpoint. */
export const RestorePlan = z.object({
  present: z.string(),
  /** The same for two plans that do the same. */
  digest: z.string(),
  files: z.array(PlannedFile),
  skipped: z.array(Skipped),
  /** Folders are only removed if they are empty. One without `isWanted` is made only for a file in it, or gets its mode. */
  folders: z.object({
    remove: z.array(z.string()),
    make: z.array(z.object({ name: z.string(), mode: z.number(), isWanted: z.boolean() })),
  }),
});
export type RestorePlan = z.infer<typeof RestorePlan>;

export interface Applied {
  /** The paths that are as planned now, whether by this call or an earlier one. */
  restored: string[];
  skipped: Skipped[];
}
