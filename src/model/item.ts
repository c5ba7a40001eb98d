import { z } from 'zod';
import { FileChange } from './file-change.ts';
import { Id, Time } from './marks.ts';
import { Author, Image, MessageMode } from './message.ts';
import { Retrieval } from './retrieval.ts';

export const ItemStatus = z.enum(['running', 'done', 'failed', 'denied', 'interrupted']);
export type ItemStatus = z.infer<typeof ItemStatus>;

export const PlanStep = z.object({ text: z.string(), status: z.enum(['pending', 'running', 'done']) });
export type PlanStep = z.infer<typeof PlanStep>;

const common = z.object({
  /** Unique within its session. A later item with the same id replaces the earlier one, in its place. */
  id: z.string(),
  /** The sub-agent in whose transcript it stands, or null for the session's own. */
  subagent: z.string().nullable(),
  status: ItemStatus,
  text: z.string(),
});

/** Given only if reading, searching or fetching is all that the call does. */
const retrievals = z.array(Retrieval).optional();

/** An item as an adapter reports it. No text in it has been cleaned. */
export const ItemContent = z.discriminatedUnion('kind', [
  /** A delivered message, at the place where the agent took it in. */
  common.extend({
    kind: z.literal('message'),
    mode: MessageMode,
    images: z.array(Image).optional(),
    from: Author.optional(),
  }),
  common.extend({ kind: z.literal('text') }),
  /** With `isNote` it tells the person of its progress, so it is shown whole. It is never a turn's answer. */
  common.extend({ kind: z.literal('reasoning'), isNote: z.boolean().optional() }),
  /** `text` is the command line. */
  common.extend({
    kind: z.literal('command'),
    retrievals,
    output: z.string(),
    exitCode: z.number().nullable(),
    durationMs: z.number().nullable(),
    /** The person ran it, not the agent. */
    byPerson: z.boolean().optional(),
  }),
  /** `text` names the files. */
  common.extend({ kind: z.literal('edit'), files: z.array(FileChange) }),
  /** `text` names the tool, and `paths` are the files and images that it generated. */
  common.extend({
    kind: z.literal('tool'),
    input: z.string(),
    output: z.string(),
    paths: z.array(z.string()).optional(),
    retrievals,
    /** What the call does, in plain words, if the adapter knows the tool. */
    title: z.string().optional(),
  }),
  /** A written plan in `text`, a checklist in `steps`, or both. */
  common.extend({ kind: z.literal('plan'), steps: z.array(PlanStep) }),
  /** Stands for a sub-agent in its parent's transcript: `id` is the sub-agent's and `text` its name. */
  common.extend({ kind: z.literal('subagent') }),
  common.extend({ kind: z.literal('notice'), level: z.enum(['info', 'warning', 'error']) }),
]);
export type ItemContent = z.infer<typeof ItemContent>;

/** `seq` orders a transcript. `at` is when the item began, and `turn` the turn that was running then. */
export const Item = z.intersection(
  ItemContent,
  z.object({ session: Id, seq: z.number(), at: Time, turn: Id.optional() }),
);
export type Item = z.infer<typeof Item>;

export type NoticeLevel = Extract<ItemContent, { kind: 'notice' }>['level'];

/** The files that an item brought into being. */
export function generatedPaths(item: ItemContent): string[] {
  if (item.status !== 'done') return [];
  if (item.kind === 'edit')
    return item.files.filter(({ change }) => change === 'add').map(({ path }) => path);
  return (item.kind === 'tool' && item.paths) || [];
}

/** Stands where the middle of a long text was left out. */
export const ELISION = '\n[… left out …]\n';

/** Keeps the head and the tail of a text that is longer than `limit`. */
export function elide(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor((limit - ELISION.length) / 2);
  return text.slice(0, half) + ELISION + text.slice(-half);
}

/** Bounds every text of an item. The diffs of an edit share one limit. */
export function elideItem<T extends ItemContent>(item: T, limit: number): T {
  const text = elide(item.text, limit);
  if (item.kind === 'command') return { ...item, text, output: elide(item.output, limit) };
  if (item.kind === 'tool') {
    return { ...item, text, input: elide(item.input, limit), output: elide(item.output, limit) };
  }
  if (item.kind === 'edit') {
    const share = Math.max(1024, Math.floor(limit / item.files.length));
    return { ...item, text, files: item.files.map((file) => ({ ...file, diff: elide(file.diff, share) })) };
  }
  return { ...item, text };
}

/** A delta extends the output of what has one, and the text of anything else. */
export function appendDelta<T extends ItemContent>(item: T, delta: string, limit: number): T {
  if (item.kind === 'command' || item.kind === 'tool') {
    return { ...item, output: elide(item.output + delta, limit) };
  }
  return { ...item, text: elide(item.text + delta, limit) };
}
