import type { Environment } from '../system/environment.ts';
import { BUILD, type Build } from '../version.ts';
import { connect } from './connect.ts';
import { ApiConnection, CutOff } from './connection.ts';
import { Silent } from './silence.ts';

/** How a supervisor is reached, and reached again. */
export interface Route {
  /** Null if none runs, and none was to be started. */
  dial(mayStart: boolean): Promise<ApiConnection | null>;
  /** The build that a new supervisor would have there. Known once it has been dialled. */
  readonly installed: Build;
  /** Calls off a dial that is under way. */
  abandon?(): void;
  retryMs(failures: number, error: unknown): number;
  /** Whether waiting will not help with this failure to dial. */
  needsPerson(error: unknown): boolean;
  /** What the person is told when it was stopped on purpose, and when it went away. */
  readonly stopped: string;
  readonly lost: string;
}

/** `isResident` is as in `hello`. */
export function localRoute(environment: Environment, { isResident = false } = {}): Route {
  return {
    dial: (mayStart) => (mayStart ? connect : ApiConnection.open)(environment, isResident),
    installed: BUILD,
    retryMs: (failures) => Math.min(100 * 2 ** failures, 3000),
    needsPerson: (error) => !(error instanceof CutOff || error instanceof Silent),
    stopped: 'The supervisor was stopped. `reeve daemon start` starts it again.',
    lost: 'The supervisor went away. Reconnecting…',
  };
}
