/** Gives a working tree of Reeve's what git leaves out, as the person's config says. It is safe to repeat. */
import { Checkout } from '../../git/git.ts';
import { describeExit } from '../../model/format.ts';
import type { Environment } from '../../system/environment.ts';
import type { Services } from '../runtime/live-session.ts';
import { copyInto } from './copy.ts';
import { filesToCopy } from './files-to-copy.ts';

/** For a set-up or a teardown that has failed in a sandbox. */
export const HOW_TO_UNCONFINE =
  "to run it with your rights on an agent's files, set `sandbox = false` under [worktrees] in config.toml";

export interface Preparation {
  /** The roots of the tree, and of the checkout that it is to be like. */
  path: string;
  source: string;
  environment: Environment;
  signal: AbortSignal;
  /** Runs the set-up command in `path`, as `runCommand` does. The caller shows it, and confines it if need be. */
  run(command: string, environment: Environment, limitMs: number): Promise<number | null>;
}

/** Throws, with the cause, if a copy or the set-up command fails. */
export async function prepareTree(
  { catalog }: Pick<Services, 'catalog'>,
  { path, source, environment, signal, run }: Preparation,
): Promise<void> {
  const { copy = [], setup, limitMs } = catalog.worktreesOf(source, environment);
  const original = new Checkout(source, environment);
  await copyInto(original.at(path), source, await filesToCopy(original, copy), signal);
  if (!setup) return;
  const exitCode = await run(setup, { ...environment, REEVE_SOURCE: source }, limitMs);
  if (exitCode !== 0) throw new Error(`The worktree's set-up command ${describeExit(exitCode)}.`);
}
