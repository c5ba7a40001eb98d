import { LiveSource } from '../api/live-source.ts';
import { ownEnvironment } from '../system/environment.ts';
import { requireTerminal } from './require-terminal.ts';

export async function openDashboard(): Promise<void> {
  requireTerminal();
  // Connecting goes on while the views load.
  const source = new LiveSource(ownEnvironment());
  const { runDashboard } = await import('./dashboard.tsx');
  const ending = await runDashboard({ source, cwd: currentDirectory() }).finally(() => source.close());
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
