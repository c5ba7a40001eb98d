/**
 * Anthropic's sandbox runtime, set up for one confinement. It is a singleton that guards `process.cwd()` in its
 * own way, so it takes over the process, and moves that to an empty folder.
 */
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getDefaultWritePaths, SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { quoted } from '../system/command-line.ts';
import type { Environment } from '../system/environment.ts';
import { listProcesses } from '../system/process-table.ts';
import { send } from '../system/processes.ts';
import { realPath } from '../system/real-path.ts';
import { type Boundary, boundaryOf, runtimeRules } from './boundary.ts';
import type { Confinement } from './confinement.ts';
import { excludesVariables, writeExcludes } from './git-excludes.ts';
import { type Placeholders, placeholdersOf } from './placeholders.ts';
import { socketFilter } from './probe.ts';
import { quietVariables } from './quiet-variables.ts';
import { insideScript, SYSTEM_PATH } from './scripts.ts';

export class Runtime {
  /** Readable in the sandbox, but not writable. */
  readonly folder: string;
  readonly gitVariables: Environment;
  private readonly temporary: string;
  /** On macOS, an open network would include Reeve's socket. */
  private readonly hasProxy: boolean;
  private last: { state: string; confined: string } | undefined;

  constructor(
    private readonly confinement: Confinement,
    private readonly environment: Environment,
  ) {
    // Not TMPDIR, which may be too long for the runtime's sockets.
    const root = realpathSync(mkdtempSync('/tmp/reeve-sandbox-'));
    this.folder = join(root, 'own');
    this.temporary = join(root, 'tmp');
    this.gitVariables = excludesVariables(this.folder, environment);
    this.hasProxy = !confinement.network || process.platform !== 'linux';
    for (const folder of [this.folder, this.temporary]) mkdirSync(folder);
    process.chdir(this.folder);
    Object.assign(process.env, { TMPDIR: this.folder, PATH: `${SYSTEM_PATH}:${environment.PATH}` });
  }

  /** `mayReach` holds the command until it settles. */
  async start(mayReach: (host: string) => Promise<boolean>): Promise<void> {
    const { network } = this.confinement;
    if (process.platform === 'linux' && !socketFilter()) throw new Error('its filter for sockets is missing');
    const filesystem = this.rulesFor(this.boundary());
    if (!this.hasProxy) return;
    await SandboxManager.initialize(
      { filesystem, network: { allowedDomains: [], deniedDomains: [], allowLocalBinding: network } },
      async ({ host }) => network || mayReach(host),
    );
    process.removeAllListeners('SIGTERM');
  }

  /** Without the runtime's own clean-up, which would take placeholders from under other sessions' commands. */
  exit(code: number): never {
    try {
      rmSync(dirname(this.folder), { recursive: true, force: true });
    } catch {
      // A command has left a folder there that cannot be written.
    }
    process.removeAllListeners('exit');
    // That clean-up would also have ended the socat that leads to its proxy.
    send(
      listProcesses().filter(({ parent }) => parent === process.pid),
      'SIGTERM',
    );
    return process.exit(code);
  }

  /** The line that enters the sandbox. It is good for one command, as it depends on which paths exist. */
  async wrap(): Promise<{ confined: string; placeholders: Placeholders }> {
    const boundary = this.boundary();
    const placeholders = placeholdersOf(boundary);
    const { cwd, addDirs } = this.confinement;
    writeExcludes(this.folder, [cwd, ...addDirs], placeholders.paths, this.environment);
    const standIns = process.platform === 'linux' ? boundary.standIns : [];
    for (const { path, text } of standIns.filter(({ path }) => !existsSync(path))) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      chmodSync(path, 0o604);
    }
    const filesystem = this.rulesFor(boundary);
    const state = stateOf(filesystem);
    if (this.last?.state === state) return { confined: this.last.confined, placeholders };

    const quiet = this.confinement.network ? {} : quietVariables(this.environment);
    const inside = insideScript({ TMPDIR: this.temporary, ...quiet, ...this.gitVariables }, this.hasProxy);
    const confined = await SandboxManager.wrapWithSandbox(
      `exec ${quoted('/bin/sh', '-c', inside)}`,
      undefined,
      { filesystem },
    );
    // Another command has made or swept its placeholders meanwhile.
    if (state !== stateOf(filesystem)) return this.wrap();
    this.last = { state, confined };
    return { confined, placeholders };
  }

  private boundary(): Boundary {
    const { cwd, reeve, ...mode } = this.confinement;
    return boundaryOf(cwd, mode, this.environment, reeve);
  }

  private rulesFor(boundary: Boundary) {
    const pattern = [...boundary.writable, ...boundary.hidden].find((path) => /[*?[\]]/.test(path));
    if (pattern)
      throw new Error(
        `it takes a *, ? or bracket for a pattern, so it needs another directory than ${pattern}`,
      );
    const { allowWrite, denyWrite, denyRead } = runtimeRules(boundary);
    // The runtime opens a few of Claude Code's folders to every command.
    const unasked = getDefaultWritePaths().filter((path) => /claude/.test(path) && existsSync(path));
    return {
      allowWrite: [...allowWrite, this.temporary],
      denyWrite: [...denyWrite, ...boundary.standIns.map(({ path }) => path), ...unasked, this.folder],
      denyRead,
    };
  }
}

/** All that the runtime's line depends on. */
function stateOf(rules: Record<string, string[]>): string {
  const paths = Object.values(rules).map((list) =>
    list.map((path) => [
      path,
      realPath(path),
      existsSync(path) && statSync(path, { throwIfNoEntry: false })?.mode,
    ]),
  );
  return JSON.stringify(paths);
}
