/** The real supervisor in this process, with agents of the caller's making. */
import type { Agent } from '../../src/agents/contract.ts';
import { loadConfig } from '../../src/config/config.ts';
import type { Paths } from '../../src/config/paths.ts';
import { Attachments } from '../../src/supervisor/attachments.ts';
import { Logins } from '../../src/supervisor/environment/logins.ts';
import { Roster } from '../../src/supervisor/roster.ts';
import { Supervisor, type SupervisorOptions } from '../../src/supervisor/supervisor.ts';
import { Processes } from '../../src/system/processes.ts';

type Given = Pick<SupervisorOptions, 'store' | 'clock' | 'log' | 'newId'> & Partial<SupervisorOptions>;

export function supervisorIn(
  paths: Paths,
  agents: Agent[],
  given: Given,
  config = () => loadConfig(paths),
): Supervisor {
  return new Supervisor({
    roster: new Roster(() => agents, config),
    attachments: new Attachments(paths.attachments),
    processes: new Processes(paths),
    worktrees: paths.worktrees,
    scratch: paths.scratch,
    ownDirectories: [paths.state, paths.config],
    subscribers: { overviewChanged() {}, transcriptChanged() {} },
    environment: {},
    fingerprintKey: 'made-up',
    logins: new Logins(paths.sockets),
    alert() {},
    ...given,
  });
}
