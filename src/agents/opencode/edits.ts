/** The diffs of OpenCode's three editing tools: `edit`, `write` and `apply_patch`. */
import { resolve } from 'node:path';
import { z } from 'zod';
import { type FileChange, fileChange, wholeFileDiff } from '../../model/file-change.ts';
import type { ToolPart } from './protocol.ts';

export const EDITING_TOOLS = new Set(['edit', 'write', 'apply_patch']);

const Patched = z.object({
  filePath: z.string(),
  type: z.enum(['add', 'update', 'delete', 'move']),
  patch: z.string(),
  movePath: z.string().optional(),
});

export const EditMetadata = z.object({
  filepath: z.string(),
  diff: z.string(),
  files: z.array(Patched).min(1).optional(),
});

const Input = z.object({ filePath: z.string(), content: z.string().optional() });
const EditResult = EditMetadata.partial().extend({ exists: z.boolean().optional() });

export function filesAskedFor({ filepath, diff, files }: z.infer<typeof EditMetadata>): FileChange[] {
  return files?.map(fromPatch) ?? [fromDiff(filepath, diff)];
}

/** For a call whose request was not seen. Of a `write`, OpenCode then knows only the new content. */
export function filesChangedBy({ state }: ToolPart, cwd: string): FileChange[] {
  const { files, diff, exists } = EditResult.safeParse(state.metadata).data ?? {};
  if (files) return files.map(fromPatch);
  const { data: input } = Input.safeParse(state.input);
  if (!input) return [];
  const file = fromDiff(resolve(cwd, input.filePath), diff ?? wholeFileDiff('add', input.content ?? ''));
  return [exists ? { ...file, change: 'update' } : file];
}

function fromPatch({ filePath, type, patch, movePath }: z.infer<typeof Patched>): FileChange {
  const change = type === 'move' ? 'update' : type;
  return fileChange({ path: filePath, change, movedTo: movePath ?? null, diff: hunksOf(patch) });
}

function fromDiff(path: string, patch: string): FileChange {
  const diff = hunksOf(patch);
  return fileChange({ path, change: diff.startsWith('@@ -0,0 ') ? 'add' : 'update', movedTo: null, diff });
}

function hunksOf(patch: string): string {
  const start = patch.search(/^@@ /m);
  return start < 0 ? '' : patch.slice(start);
}
