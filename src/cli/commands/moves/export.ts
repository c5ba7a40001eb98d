/** Exporting, for the command and the dashboard alike. */

import { writeFile } from 'node:fs/promises';
import { readTranscript, readTurns } from '../../../api/read-transcript.ts';
import type { Source } from '../../../api/source.ts';
import { itemJson, sessionJson } from '../../../client/json.ts';
import { toMarkdown } from '../../../model/export.ts';
import { describeError, Problem } from '../../../model/problem.ts';
import type { Session } from '../../../model/session.ts';
import { withRewinds } from '../../../model/stretches.ts';
import { cleanKeepingTabs } from '../../../terminal/clean.ts';
import { toJson } from '../../core/output.ts';

export function namesJsonLines(file: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(file);
}

export async function exportOf(
  source: Source,
  session: Session,
  asLines: boolean,
): Promise<{ text: string; items: number }> {
  const items = await readTranscript(source, { session: session.id, subagent: null });
  const turns = await readTurns(source, session);
  if (!asLines) return { text: cleanKeepingTabs(toMarkdown(session, items, turns)), items: items.length };
  // The list grows as it is walked, which reaches sub-agents at any depth.
  for (const { kind, id } of items) {
    if (kind === 'subagent')
      items.push(...(await readTranscript(source, { session: session.id, subagent: id })));
  }
  const lines = [
    { kind: 'session', ...sessionJson(session) },
    ...withRewinds(items, turns).map(itemJson),
  ].map(toJson);
  return { text: `${lines.join('\n')}\n`, items: items.length };
}

export async function writeNewFile(path: string, text: string): Promise<void> {
  await writeFile(path, text, { flag: 'wx', mode: 0o600 }).catch((error) => {
    throw new Problem(
      'failed',
      `Cannot write ${path} (${describeError(error)}). Name a file that does not exist yet.`,
    );
  });
}
