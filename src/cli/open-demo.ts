import { LiveSource } from '../api/live-source.ts';
import { localRoute } from '../api/route.ts';
import { startDemo } from '../demo/demo.ts';
import { ownEnvironment } from '../system/environment.ts';
import { requireTerminal } from './core/require-terminal.ts';
import { type LoadViews, loadPreferences, runDashboard } from './dashboard.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export async function openDemo(loadViews: LoadViews): Promise<void> {
  requireTerminal();
  const preferences = loadPreferences();
  // A signal while it starts or ends must not cut the cleaning up short.
  let wasSignalled = false;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      wasSignalled = true;
    });
  }
  process.stderr.write('Starting the demo…\n');
  const demo = await startDemo(ownEnvironment());
  const source = new LiveSource(localRoute(demo.environment, { isResident: true }));
  try {
    if (!wasSignalled)
      await runDashboard({
        loadViews,
        purpose: { type: 'manage' },
        preferences,
        source,
        cwd: demo.repository,
        home: demo.environment.HOME,
        environment: demo.environment,
        banner: 'demo: the model is scripted',
      });
  } finally {
    source.close();
    await demo.end();
  }
}
