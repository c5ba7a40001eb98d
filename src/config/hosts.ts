/** The other machines, in a file beside config.toml that `reeve host` writes. */

import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { HOST_NAME } from '../model/host.ts';
import { LIMITS } from '../model/limits.ts';
import { Text, table } from './fields.ts';
import type { Paths } from './paths.ts';
import { parseJson, readUserFile } from './user-file.ts';

const Trimmed = Text.trim();

export const Host = table({
  name: Trimmed.regex(
    HOST_NAME,
    'this is up to 30 letters from a to z, digits and . _ -, starts with a letter, and is not "local" or "proxy".',
  ),
  target: Trimmed.regex(
    /^[^\s\p{Cc}-][^\s\p{Cc}]*$/u,
    'this is one word as ssh takes it, such as me@box or ssh://box:2222. Options go in ~/.ssh/config.',
  ),
  /** What runs `reeve` there, for the login shell. */
  command: Trimmed.regex(/^\P{Cc}+$/u, 'this is one line that runs reeve there.').default('reeve'),
});
export type Host = z.infer<typeof Host>;

const HostsFile = table({
  hosts: z
    .array(Host)
    .max(LIMITS.hosts, `there can be at most ${LIMITS.hosts}. Remove one.`)
    .refine(
      (hosts) => new Set(hosts.map(({ name }) => name)).size === hosts.length,
      'two have the same name. Remove one.',
    ),
});

export function loadHosts({ hosts: path }: Paths): Host[] {
  return existsSync(path) ? parseJson(readUserFile(path), HostsFile).hosts : [];
}

export function saveHosts({ hosts: path }: Paths, hosts: Host[]): void {
  if (hosts.length === 0) {
    rmSync(path, { force: true });
    return;
  }
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${JSON.stringify({ hosts }, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
