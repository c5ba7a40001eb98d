/**
 * Has the boundary's placeholders in place while a confined command runs. Keeps those and Claude Code's own out of
 * git's sight, and on record.
 */
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitDirectoriesOf } from '../../git/layout.ts';
import { isPlaceholderFile, PLACEHOLDER_NAMES } from '../../git/placeholders.ts';
import type { Boundary } from '../../sandbox/boundary.ts';
import { excludesVariables, writeExcludes } from '../../sandbox/git-excludes.ts';
import { HiddenPlaceholders } from '../../sandbox/hidden-placeholders.ts';
import { hold, sweepUntilGone } from '../../sandbox/hold.ts';
import { PlaceholderRecord } from '../../sandbox/left-placeholders.ts';
import { placeholdersOf } from '../../sandbox/placeholders.ts';
import type { Cancel } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { statsOf } from '../../system/files.ts';
import type { AgentHost } from '../contract.ts';

export class Placeholders {
  private readonly record: PlaceholderRecord;
  /** The supervisor clears it once the session is at rest. */
  private readonly hidden: HiddenPlaceholders;
  /** What lets go of them, by the call whose command may be running. */
  private readonly holds = new Map<string, () => void>();
  private stopSweeping: Cancel | undefined;
  private candidates: string[] = [];
  private directories: string[] = [];

  constructor(
    private readonly host: Pick<AgentHost, 'files' | 'clock'>,
    session: string,
    private readonly environment: Environment,
  ) {
    this.record = new PlaceholderRecord(host.files, session);
    this.hidden = new HiddenPlaceholders(host.files, session);
  }

  /** Confined commands must be able to read it. */
  get folder(): string {
    return this.record.folder;
  }

  /** The variables with which git reads what `prepare` writes, after the entries that `given` has for it. */
  gitVariables(given: Record<string, unknown>): Environment {
    return excludesVariables(this.folder, given);
  }

  /** Takes the directories that commands may write, and the paths that are denied to them. */
  expect(directories: string[], denied: string[]): void {
    const found = directories.flatMap((directory) => gitDirectoriesOf(directory) ?? []);
    this.candidates = [
      ...directories.flatMap((directory) => PLACEHOLDER_NAMES.map((name) => join(directory, name))),
      // Left behind, this one would keep git from changing its config.
      ...found.map(({ common }) => join(common, 'config.lock')),
      ...denied,
    ];
    this.directories = directories;
  }

  /** For before each command. A name is hidden from git only while no real file has it. */
  prepare(): void {
    if (this.candidates.length === 0) {
      rmSync(join(this.folder, 'gitconfig'), { force: true });
      return;
    }
    this.record.note(this.candidates.flatMap((path) => missingPartsOf(path)));
    const hidden = this.candidates.filter((path) => !statsOf(path) || isPlaceholderFile(path));
    writeExcludes(this.folder, this.directories, hidden, this.environment);
    this.hidden.add(this.directories, hidden);
  }

  hold(call: string, boundary: Boundary): void {
    const placeholders = placeholdersOf(boundary);
    if (placeholders.paths.length === 0 || this.holds.has(call)) return;
    this.record.note(placeholders.entries);
    this.stopSweeping?.();
    const release = hold(placeholders);
    this.holds.set(call, () => {
      release();
      this.stopSweeping?.();
      this.stopSweeping = sweepUntilGone(placeholders, this.host.clock);
    });
  }

  release(call: string): void {
    this.holds.get(call)?.();
    this.holds.delete(call);
  }

  /** For when nothing runs. Of some commands, such as a skill's, Claude Code does not tell the end. */
  releaseAll(): void {
    for (const call of [...this.holds.keys()]) this.release(call);
  }

  /** For when the session's Claude Code has ended. */
  sweep(): void {
    this.releaseAll();
    this.stopSweeping?.();
    this.record.sweep();
  }
}

function missingPartsOf(path: string, ending = ''): string[] {
  return statsOf(path) || dirname(path) === path
    ? []
    : [path + ending, ...missingPartsOf(dirname(path), '/')];
}
