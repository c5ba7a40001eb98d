/** What each method of the API does. One that no feature handles is a compile error here. */

import type { Handlers } from '../api/server.ts';
import { backlogsOf } from './backlog/backlogs.ts';
import { createBacklogHandlers } from './backlog/handlers.ts';
import { createDelegationHandlers } from './delegation/handlers.ts';
import { createDirectoryHandlers } from './directory/handlers.ts';
import { createGoalHandlers } from './goals/handlers.ts';
import { createGrantHandlers } from './grants/handlers.ts';
import { createProxyHandlers } from './grants/proxy-handlers.ts';
import { createLandHandlers } from './landing/handlers.ts';
import { createMoveHandlers } from './moves/handlers.ts';
import { attendToHooks } from './moves/hooks.ts';
import { createShellHandlers } from './person-commands/handlers.ts';
import { createWorktreeHandlers } from './removal/handlers.ts';
import { createReportHandlers } from './report/handlers.ts';
import { createRestartHandlers } from './restart/handlers.ts';
import type { End } from './restart/shut-down.ts';
import { createReviewHandlers } from './review/handlers.ts';
import { createRewindHandlers } from './rewind/handlers.ts';
import { createRunHandlers } from './runs/handlers.ts';
import type { Supervisor } from './runtime/supervisor.ts';
import { createAwayHandlers } from './sessions/away.ts';
import { createSessionHandlers } from './sessions/handlers.ts';
import { createTurnHandlers } from './turns/handlers.ts';
import { createWorkHandlers } from './work/handlers.ts';

export function createHandlers(supervisor: Supervisor, end: End): Handlers {
  return {
    ...createSessionHandlers(supervisor),
    ...createDirectoryHandlers(supervisor),
    ...createAwayHandlers(supervisor),
    ...createGrantHandlers(supervisor),
    ...createGoalHandlers(supervisor),
    ...createWorkHandlers(supervisor),
    ...createReviewHandlers(supervisor),
    ...createReportHandlers(supervisor, () => backlogsOf(supervisor).list()),
    ...createLandHandlers(supervisor),
    ...createWorktreeHandlers(supervisor),
    ...createTurnHandlers(supervisor),
    ...createRewindHandlers(supervisor),
    ...createMoveHandlers(supervisor),
    ...createRunHandlers(supervisor),
    ...createDelegationHandlers(supervisor),
    ...createBacklogHandlers(supervisor),
    ...createShellHandlers(supervisor),
    ...createProxyHandlers(supervisor),
    ...createRestartHandlers(supervisor, end),
    receiveHook: attendToHooks(supervisor),
  };
}
