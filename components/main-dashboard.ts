/** The entry of the bundle for a bare `reeve`, whose first frame should wait for no other command to load. */

import { runCommand } from '../src/cli/core/output.ts';
import { openDashboard } from '../src/cli/open-dashboard.ts';

runCommand(() => openDashboard(() => import('./App.tsx'), { type: 'manage' }));
