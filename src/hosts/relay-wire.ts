/** What `reeve relay` speaks through ssh: a greeting, and then the API's messages, one to a line. */

import { z } from 'zod';
import { BuildInfo } from '../api/supervisor-methods.ts';

/** Starts the greeting's line. Whatever a login script prints before it is passed over. */
export const GREETING = 'reeve-relay ';

/** Fields are only ever added. */
export const RelayGreeting = z.object({
  version: z.string().max(100),
  /** The relay's own. */
  build: BuildInfo.optional(),
  home: z.string().max(4096).optional(),
  /** `stopped` if no supervisor runs and none was to be started, else what went wrong. */
  trouble: z.string().max(4096).optional(),
});
export type RelayGreeting = z.infer<typeof RelayGreeting>;

export const NOT_RUNNING = 'stopped';

/** The relay's last line when the supervisor was told to stop. */
export const FAREWELL = 'reeve-relay-stopped';
