import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { VERSION } from '../version.ts';
import { ApiConnection } from './connection.ts';

/** Connects to a supervisor of our own version, and starts one if none runs. */
export async function connect(environment: Environment, isResident = false): Promise<ApiConnection> {
  const running = await connectIfRunning(environment, isResident);
  if (running) return running;
  const { launchSupervisor } = await import('./launch.ts');
  await launchSupervisor(environment);
  const started = await connectIfRunning(environment, isResident);
  if (started) return started;
  throw new Problem(
    'unreachable',
    'The supervisor ended right after it started. `reeve daemon logs` may say why.',
  );
}

export async function connectIfRunning(
  environment: Environment,
  isResident = false,
): Promise<ApiConnection | null> {
  const connection = await ApiConnection.open(environment, isResident);
  if (!connection || connection.supervisor.version === VERSION) return connection;
  connection.close();
  const cause = `The supervisor is version ${connection.supervisor.version} and this is ${VERSION}.`;
  throw new Problem(
    'version',
    `${cause} Its sessions go on; when they can pause, run \`reeve daemon stop\`.`,
  );
}
