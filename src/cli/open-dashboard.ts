import { LiveSource } from '../api/live-source.ts';
import type { Purpose } from '../dashboard/scene.ts';
import { ownEnvironment } from '../system/environment.ts';
import { requireTerminal } from './require-terminal.ts';

export async function openDashboard(purpose: Purpose = { type: 'manage' }): Promise<void> {
  requireTerminal();
  // Connecting goes on while the views load.
  const source = new LiveSource(ownEnvironment());
  const ending = await import('./dashboard.tsx')
    .then(({ loadPreferences, runDashboard }) =>
      runDashboard({ purpose, preferences: loadPreferences(), source, cwd: currentDirectory() }),
    )
    .finally(() => source.close());
  if (ending === 'demo') await (await import('./open-demo.ts')).openDemo();
}

function currentDirectory(): string {
  try {
    return process.cwd();
  } catch {
    // The shell stands in a directory that has been deleted.
    return '~';
  }
}
