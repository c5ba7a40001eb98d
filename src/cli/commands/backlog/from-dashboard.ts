/** Loads a backlog file for the dashboard. The file is on this machine, wherever its tasks work. */
import { resolve } from 'node:path';
import type { Source } from '../../../api/source.ts';
import { loadBacklog } from '../../../client/load-backlog.ts';
import type { LoadedFile } from '../../../dashboard/core/change.ts';
import { type Environment, expandHome } from '../../../system/environment.ts';

interface Place {
  host: string | null;
  /** Where the dashboard was opened. */
  cwd: string;
  environment: Environment;
}

export async function loadFromDashboard(
  source: Source,
  file: string,
  { host, cwd, environment }: Place,
  dryRun: boolean,
): Promise<LoadedFile> {
  const here = (path: string) => resolve(expandHome(cwd, environment), expandHome(path, environment));
  const home = source.state.hosts?.find(({ name }) => name === host)?.home ?? '/';
  const directories = new Set<string>();
  const warnings: string[] = [];
  function directory(path: string): string {
    const whole = host === null ? here(path) : resolve(home, expandHome(path, { HOME: home }));
    directories.add(whole);
    return whole;
  }
  const tasks = await loadBacklog(
    { call: (method, params) => source.call(method, params, host) },
    here(file),
    { dryRun },
    { env: environment, isForHost: host !== null, directory, warn: (text) => warnings.push(text) },
  );
  return { tasks, directories: [...directories], warnings };
}
