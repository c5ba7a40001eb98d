import { unwatchFile, watchFile } from 'node:fs';
import { LiveSource } from '../api/live-source.ts';
import { localRoute } from '../api/route.ts';
import { loadHosts } from '../config/hosts.ts';
import { resolvePaths } from '../config/paths.ts';
import type { Purpose } from '../dashboard/core/scene.ts';
import { MergedSource } from '../hosts/merged-source.ts';
import { ownEnvironment } from '../system/environment.ts';
import { requireTerminal } from './core/require-terminal.ts';
import type { LoadViews } from './dashboard.ts';

const DIAL_AFTER_MS = 150;
const HOSTS_POLL_MS = 2000;

export async function openDashboard(loadViews: LoadViews, purpose: Purpose): Promise<void> {
  requireTerminal();
  // Connecting goes on while the views load.
  const paths = resolvePaths();
  const hosts = loadHosts(paths);
  const local = new LiveSource(localRoute(ownEnvironment(), { isResident: true }));
  const source = new MergedSource(local, ownEnvironment());
  // Starting an ssh takes milliseconds, which the first frame should not wait for.
  // A pane or a popup must know from the start whom it waits for, or it would call itself empty.
  const dial = () => source.setHosts(hosts);
  const dialling = purpose.type === 'manage' ? setTimeout(dial, DIAL_AFTER_MS) : undefined;
  if (!dialling) dial();
  watchFile(paths.hosts, { persistent: false, interval: HOSTS_POLL_MS }, () => {
    try {
      source.setHosts(loadHosts(paths));
    } catch {
      // The hosts stay as they were, and `reeve host ls` says what is wrong with the file.
    }
  });
  const exit = await import('./dashboard.ts')
    .then(({ loadPreferences, runDashboard }) =>
      runDashboard({ loadViews, purpose, preferences: loadPreferences(), source, cwd: currentDirectory() }),
    )
    .finally(() => {
      clearTimeout(dialling);
      unwatchFile(paths.hosts);
      source.close();
    });
  if (exit === 'demo') await (await import('./open-demo.ts')).openDemo(loadViews);
}

function currentDirectory(): string {
  try {
    return process.cwd();
  } catch {
    // The shell stands in a directory that has been deleted.
    return '~';
  }
}
