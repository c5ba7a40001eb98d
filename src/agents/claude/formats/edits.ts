/** The diffs of Claude Code's edits. It supplies one only afterwards, so a request's is built from the input. */

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { FileChange } from '../../../model/file-change.ts';
import { readJson, readText } from '../../../system/files.ts';
import { textDiff, updateOf } from '../../text-diff.ts';

export const Write = z.object({ file_path: z.string(), content: z.string() });
export const Edit = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});
export const NotebookEdit = z.object({
  notebook_path: z.string(),
  new_source: z.string(),
  cell_id: z.string().optional(),
  cell_type: z.string().optional(),
  edit_mode: z.string().optional(),
});

const Notebook = z.object({
  cells: z.array(z.object({ id: z.string().optional(), source: z.union([z.string(), z.array(z.string())]) })),
});
const Applied = z.object({
  filePath: z.string(),
  type: z.string().optional(),
  content: z.string().optional(),
  structuredPatch: z.array(
    z.object({
      oldStart: z.number(),
      oldLines: z.number(),
      newStart: z.number(),
      newLines: z.number(),
      lines: z.array(z.string()),
    }),
  ),
});

/** Null for another tool, and for an edit whose effect cannot be shown. */
export function proposedChange(tool: string, input: unknown, cwd: string): FileChange | null {
  const preview = <T>(schema: z.ZodType<T>, diff: (edit: T, cwd: string) => FileChange | null) => {
    const { data } = schema.safeParse(input);
    return data ? diff(data, cwd) : null;
  };
  if (tool === 'Write') return preview(Write, previewWrite);
  if (tool === 'Edit') return preview(Edit, previewEdit);
  return tool === 'NotebookEdit' ? preview(NotebookEdit, previewCell) : null;
}

export function appliedChange(result: unknown): FileChange | null {
  const { data } = Applied.safeParse(result);
  if (!data) return null;
  const { filePath: path, type, content = '', structuredPatch } = data;
  if (type === 'create') return textDiff(path, null, content);
  return structuredPatch.length === 0 ? null : updateOf(path, structuredPatch);
}

function previewWrite({ file_path, content }: z.infer<typeof Write>, cwd: string): FileChange | null {
  const path = resolve(cwd, file_path);
  const before = readText(path);
  return before === null && existsSync(path) ? null : textDiff(path, before, content);
}

function previewEdit(edit: z.infer<typeof Edit>, cwd: string): FileChange | null {
  const { file_path, old_string: old, new_string: replacement } = edit;
  if (old === '') return previewWrite({ file_path, content: replacement }, cwd);
  const path = resolve(cwd, file_path);
  const before = readText(path);
  // Claude Code also matches across kinds of quotes and line ends. The two strings then say the most.
  if (!before?.includes(old)) return textDiff(path, `${old}\n`, `${replacement}\n`);
  const after = edit.replace_all
    ? before.replaceAll(old, () => replacement)
    : before.replace(old, () => replacement);
  return textDiff(path, before, after);
}

function previewCell(edit: z.infer<typeof NotebookEdit>, cwd: string): FileChange | null {
  const path = resolve(cwd, edit.notebook_path);
  const after = edit.edit_mode === 'delete' ? '' : `${edit.new_source}\n`;
  if (edit.edit_mode === 'insert') return textDiff(path, '', after);
  const { cells = [] } = readJson(path, Notebook) ?? {};
  const cell = cells.find(({ id }, index) => (id ?? `cell-${index}`) === edit.cell_id);
  return cell ? textDiff(path, `${[cell.source].flat().join('')}\n`, after) : null;
}
