import { resolvePaths } from '../config/paths.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { ApiConnection } from './connection.ts';
import { untilRestarted } from './hand-over.ts';

/** Connects to the supervisor, of whatever build, and starts one if none runs. */
export async function connect(environment: Environment, isResident = false): Promise<ApiConnection> {
  const open = () => ApiConnection.open(environment, isResident);
  const running = (await open()) ?? ((await untilRestarted(resolvePaths(environment))) && (await open()));
  if (running) return running;
  const { launchSupervisor } = await import('./launch.ts');
  await launchSupervisor(environment);
  const started = await open();
  if (started) return started;
  throw new Problem(
    'unreachable',
    'The supervisor ended right after it started. `reeve daemon logs` may say why.',
  );
}
