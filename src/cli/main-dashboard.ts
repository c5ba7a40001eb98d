/** The entry of the bundle for a bare `reeve`, whose first frame should wait for no other command to load. */
import { openDashboard } from './open-dashboard.ts';
import { runCommand } from './output.ts';

runCommand(() => openDashboard());
