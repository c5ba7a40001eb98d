import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Attachment } from './protocol.ts';

/** Where a generated file is. OpenCode keeps most only in its database, so those are written to `directory`. */
export function pathOf({ id, mime, url }: Attachment, directory: string): string {
  if (url.startsWith('file:')) return fileURLToPath(url);
  const header = /^data:[^,]*;base64,/.exec(url)?.[0];
  if (!header) return url;
  const path = join(directory, `${basename(id)}.${/\/(\w+)/.exec(mime)?.[1] ?? 'bin'}`);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  writeFileSync(path, Buffer.from(url.slice(header.length), 'base64'), { mode: 0o600 });
  return path;
}
