/** The real supervisor in this process, with agents of the caller's making. */

import type { Agent } from '../../src/agents/contract.ts';
import { Checkpoints } from '../../src/checkpoints/checkpoints.ts';
import { loadConfig } from '../../src/config/config.ts';
import type { Paths } from '../../src/config/paths.ts';
import { Journal } from '../../src/git/journal.ts';
import { runGit } from '../../src/git/run-git.ts';
import { Logins } from '../../src/supervisor/environment/logins.ts';
import { FEATURES } from '../../src/supervisor/features.ts';
import { AgentCatalog } from '../../src/supervisor/profiles/catalog.ts';
import { Attachments } from '../../src/supervisor/runtime/attachments.ts';
import { Supervisor, type SupervisorOptions } from '../../src/supervisor/runtime/supervisor.ts';
import { Processes } from '../../src/system/processes.ts';

type Given = Pick<SupervisorOptions, 'store' | 'clock' | 'log' | 'newId'> & Partial<SupervisorOptions>;

export const realCheckpoints = (paths: Paths) =>
  new Checkpoints(paths.checkpoints, { PATH: process.env.PATH ?? '' }, [paths.state]);

/** It takes checkpoints only if it is given them, real or made up, so that most tests need not wait for git. */
export function supervisorIn(
  paths: Paths,
  agents: Agent[],
  given: Given,
  config = () => loadConfig(paths),
): Supervisor {
  const withoutCheckpoints = () => {
    const { checkpoints, ...rest } = config();
    return { ...rest, checkpoints: { ...checkpoints, enabled: false } };
  };
  return new Supervisor({
    features: FEATURES,
    catalog: new AgentCatalog(() => agents, given.checkpoints ? config : withoutCheckpoints),
    attachments: new Attachments(paths.attachments),
    journal: new Journal(paths.journal, { PATH: process.env.PATH ?? '' }, () => {}),
    runGit,
    processes: new Processes(paths),
    paths,
    worktrees: paths.worktrees,
    scratch: paths.scratch,
    agentFiles: paths.agentFiles,
    ownDirectories: [paths.state, paths.config],
    subscribers: { overviewChanged() {}, transcriptChanged() {}, draftsChanged() {} },
    environment: {},
    fingerprintKey: 'made-up',
    logins: new Logins(paths.sockets),
    alert() {},
    ...given,
    checkpoints: given.checkpoints ?? realCheckpoints(paths),
  });
}
