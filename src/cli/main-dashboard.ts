/** The entry of the bundle for a bare `reeve`, whose first frame should wait for no other command to load. */

import { runCommand } from './core/output.ts';
import { openDashboard } from './open-dashboard.ts';

runCommand(() => openDashboard());
