/** The plain line for a command or a tool call, wherever it is shown. Not yet cleaned. */
import type { ItemContent, ItemStatus } from './item.ts';
import { readableJson } from './readable-json.ts';
import { describeRetrievals, type Retrieval } from './retrieval.ts';

type ToolItem = Extract<ItemContent, { kind: 'tool' }>;

/** Empty unless reading, searching or fetching is all that the item does. */
export function retrievalsOf(item: ItemContent): readonly Retrieval[] {
  return ((item.kind === 'command' || item.kind === 'tool') && item.retrievals) || [];
}

/** grep and rg say so with exit code 1, which is no failure to the person. */
export function foundNothing(item: ItemContent): boolean {
  if (item.kind !== 'command' || item.exitCode !== 1 || item.output.trim() !== '') return false;
  return item.retrievals?.length === 1 && item.retrievals[0]?.type === 'search';
}

export function shownStatus(item: ItemContent): ItemStatus {
  if (item.status !== 'done' && item.status !== 'failed') return item.status;
  if (foundNothing(item)) return 'done';
  return item.kind === 'command' && item.exitCode ? 'failed' : item.status;
}

/** Null for what has no words but its command line, or its tool's name. */
export function callTitle(item: ItemContent, cwd: string, isWaiting = false): string | null {
  const retrievals = retrievalsOf(item);
  if (retrievals.length === 0) return (item.kind === 'tool' && item.title) || null;
  const status = shownStatus(item);
  const tense = !isWaiting && (status === 'running' || status === 'done') ? status : 'intended';
  return describeRetrievals(retrievals, tense, cwd);
}

/** A file or a page that holds JSON is shown as it is. */
export function toolOutput(item: ToolItem): string {
  return item.retrievals ? item.output : readableJson(item.output) || item.output;
}
