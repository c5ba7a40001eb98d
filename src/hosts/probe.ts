import type { Host } from '../config/hosts.ts';
import type { Overview } from '../model/overview.ts';
import { describeError } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { SshRoute } from './ssh-route.ts';

/** One look at a host. With neither an overview nor a trouble, it was reached and no supervisor runs there. */
export async function probe(
  host: Host,
  environment: Environment,
  { mayStart, limitMs }: { mayStart: boolean; limitMs?: number },
): Promise<{ overview: Overview | null; trouble: string | null }> {
  const route = new SshRoute(host, environment);
  const timer = limitMs === undefined ? undefined : setTimeout(() => route.abandon(), limitMs);
  try {
    const connection = await route.dial(mayStart);
    return { overview: connection && (await connection.call('overview/read', {})), trouble: null };
  } catch (error) {
    return { overview: null, trouble: describeError(error) };
  } finally {
    clearTimeout(timer);
    route.abandon();
  }
}
