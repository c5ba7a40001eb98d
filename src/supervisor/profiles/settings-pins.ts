/** Reads an agent's settings, skills and instructions into digests. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { SettingsPath } from '../../agents/contract.ts';
import { isPlaceholderFile } from '../../git/placeholders.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { SettingsPins } from '../../model/run.ts';
import type { Environment } from '../../system/environment.ts';
import { digestOf, namesIn, readText } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Choice } from './choice.ts';

const PROFILE = "its profile in Reeve's config.toml";
/** What appears by itself: Codex unpacks its built-in skills into `.system`, and a skill's scripts leave caches. */
const GENERATED = new Set(['.system', '.git', '.DS_Store', '.venv', 'node_modules', '__pycache__']);

const Table = z.record(z.string(), z.unknown());

export function pinSettings(choice: Choice, cwd: string, environment: Environment): SettingsPins {
  const { agent, profileName, profile, defaults } = choice;
  const files: Record<string, string> = { [PROFILE]: digestOfJson([profile, defaults]) };
  let visited = 0;

  /** Skills are often links, so those are followed, but never back into a folder `above`. */
  function visit({ path, ignoredKeys }: SettingsPath, above: string[]): void {
    const stats = statsBehind(path);
    if (!stats) return;
    if (++visited > LIMITS.pinnedSettingsFiles)
      throw new Problem(
        'usage',
        `More than ${LIMITS.pinnedSettingsFiles} files of settings and skills cannot be pinned. Move some out of ${above[0] ?? path}.`,
      );
    if (stats.isDirectory()) {
      const real = realPath(path) ?? path;
      const names = above.includes(real) ? [] : namesIn(path).filter((name) => !GENERATED.has(name));
      for (const name of names) visit({ path: join(path, name) }, [...above, real]);
    } else if (stats.size > 0 && !isPlaceholderFile(path)) {
      const entries = ignoredKeys && entriesOf(path)?.filter(([key]) => !ignoredKeys.includes(key));
      if (!entries) files[path] = digestOf(path) ?? digestOfJson([stats.size, stats.mtimeMs]);
      else if (entries.length > 0) files[path] = digestOfJson(entries);
    }
  }

  for (const place of agent.settingsPaths(cwd, environment)) visit(place, []);
  return { agent: profileName ?? agent.name, cwd, files };
}

function statsBehind(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Undefined unless it is plain TOML or JSON. It then counts byte for byte. */
function entriesOf(path: string): [string, unknown][] | undefined {
  const text = readText(path) ?? '';
  try {
    const table = Table.parse(path.endsWith('.toml') ? parse(text) : JSON.parse(text));
    return Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  } catch {
    return undefined;
  }
}

function digestOfJson(value: unknown): string {
  return sha256(JSON.stringify(value));
}
