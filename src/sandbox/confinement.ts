/** What the supervisor tells the sandbox's own program, `main-sandbox.ts`, and how it starts that. */
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { resolvePaths } from '../config/paths.ts';
import { Mode } from '../model/session.ts';
import type { Environment } from '../system/environment.ts';
import type { Launch } from '../system/processes.ts';

export const Confinement = Mode.pick({ access: true, addDirs: true, network: true }).extend({
  cwd: z.string(),
  reeve: z.object({
    state: z.string(),
    sockets: z.string(),
    config: z.string(),
    hosts: z.string(),
    agentFiles: z.string(),
  }),
});
export type Confinement = z.infer<typeof Confinement>;

export const Job = z.discriminatedUnion('type', [
  /** Confines the commands of one session, for as long as it is left running. */
  z.object({ type: z.literal('serve'), confinement: Confinement, socket: z.string() }),
  z.object({ type: z.literal('run'), confinement: Confinement, command: z.array(z.string()) }),
]);
export type Job = z.infer<typeof Job>;

/** It would load a project's code into the program, which is not confined. Only the command gets it. */
export const HELD_NODE_OPTIONS = 'REEVE_NODE_OPTIONS';

export function confinementOf(cwd: string, mode: Mode): Confinement {
  return Confinement.parse({ ...mode, cwd, reeve: resolvePaths() });
}

export function launchOf(job: Job, { NODE_OPTIONS, ...environment }: Environment): Launch {
  const dist = dirname(createRequire(import.meta.url).resolve('reeve'));
  return {
    executable: process.execPath,
    args: [join(dist, 'main-sandbox.cjs'), JSON.stringify(job)],
    environment: { ...environment, ...(NODE_OPTIONS && { [HELD_NODE_OPTIONS]: NODE_OPTIONS }) },
  };
}

/** Runs a program with the limits that a session's commands have in this mode. No one is asked about a host. */
export function inSandbox(
  { executable, args, environment, cwd = process.cwd() }: Launch,
  mode: Mode,
): Launch {
  const job: Job = { type: 'run', confinement: confinementOf(cwd, mode), command: [executable, ...args] };
  return { ...launchOf(job, environment), cwd };
}
