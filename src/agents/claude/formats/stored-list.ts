/** Lists stored conversations by their files' times, and reads only the two ends of the newest. */

import { open, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Conversation } from '../../../model/elsewhere.ts';
import type { Environment } from '../../../system/environment.ts';
import { parseJson } from '../../../system/json.ts';
import { configDirectory } from './home.ts';
import { entriesOf } from './stored.ts';
import { Entry, wordsOf } from './stored-entries.ts';

const NAME = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.jsonl$/;
const AT_ONCE = 16;
const HEAD_LINES = 200;
const TAIL_BYTES = 64 * 1024;
const TITLE_LENGTH = 200;

const Titles = z.object({ customTitle: z.string().optional(), aiTitle: z.string().optional() });

interface File {
  path: string;
  size: number;
  updatedAt: number;
}

export async function listStored(environment: Environment, most: number): Promise<Conversation[]> {
  const files = await findFiles(join(configDirectory(environment), 'projects'));
  files.sort((a, b) => b.updatedAt - a.updatedAt);
  const found: Conversation[] = [];
  for (let next = 0; next < files.length && found.length < most; next += AT_ONCE) {
    const batch = files.slice(next, next + AT_ONCE).map((file) => describe(file).catch(() => null));
    found.push(...(await Promise.all(batch)).filter((conversation) => conversation !== null));
  }
  return found.slice(0, most);
}

async function findFiles(projects: string): Promise<File[]> {
  const files: File[] = [];
  for (const project of await readdir(projects).catch(() => [])) {
    const names = await readdir(join(projects, project)).catch(() => []);
    const paths = names.filter((name) => NAME.test(name)).map((name) => join(projects, project, name));
    await Promise.all(
      paths.map(async (path) => {
        const stats = await stat(path).catch(() => null);
        if (stats?.isFile()) files.push({ path, size: stats.size, updatedAt: Math.round(stats.mtimeMs) });
      }),
    );
  }
  return files;
}

/** Null for a sub-agent's, and for one in which nothing was said. */
async function describe(file: File): Promise<Conversation | null> {
  let cwd: string | undefined;
  let words = '';
  let count = 0;
  for await (const json of entriesOf(file.path)) {
    const entry = Entry.safeParse(json).data;
    if (entry?.isSidechain) return null;
    cwd ??= entry?.cwd;
    // A command such as `/clear` or `/model` makes a poor title.
    words = (entry && wordsOf(entry)) || words;
    if (/^[^/]/.test(words) || entry?.type === 'assistant' || ++count > HEAD_LINES) break;
  }
  if (!cwd || !words) return null;
  const title = ((await titleOf(file)) ?? words).slice(0, TITLE_LENGTH);
  return { agentSessionId: basename(file.path, '.jsonl'), cwd, title, updatedAt: file.updatedAt };
}

/** Claude Code repeats the titles near the end. */
async function titleOf({ path, size }: File): Promise<string | undefined> {
  const handle = await open(path);
  const length = Math.min(size, TAIL_BYTES);
  const { buffer } = await handle
    .read(Buffer.alloc(length), 0, length, size - length)
    .finally(() => handle.close());
  const titles = buffer
    .toString()
    .split('\n')
    .filter((line) => /"(custom|ai)Title"/.test(line))
    .flatMap((line) => Titles.safeParse(parseJson(line)).data ?? []);
  return (
    titles.findLast(({ customTitle }) => customTitle)?.customTitle ??
    titles.findLast(({ aiTitle }) => aiTitle)?.aiTitle
  );
}
