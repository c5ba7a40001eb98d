import { join } from 'node:path';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { statsOf } from '../system/files.ts';
import { below, isInside, realPath } from '../system/real-path.ts';
import { capture, captureNothing } from './capture.ts';
import { look } from './disk.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { type Checkpoint, DEFAULT_LIMITS, type Limits } from './model.ts';
import { toName } from './names.ts';
import type { Records } from './records.ts';
import type { Stores } from './stores.ts';
import { TooLarge } from './survey.ts';

/** How long a directory that was too large is refused without another look. */
const REFUSED_MS = 5 * 60_000;

export interface Take {
  session: string;
  directory: string;
  /** The session's, by which git finds the person's list of ignored files. */
  environment?: Environment;
  limits?: Partial<Limits>;
}

/** Takes a checkpoint of a directory, and puts it on record. */
export class Taker {
  private readonly refusals = new Map<string, { until: number; problem: TooLarge }>();

  /** `reserved` are Reeve's folders, which are never covered. */
  constructor(
    private readonly stores: Stores,
    private readonly records: Records,
    private readonly environment: Environment,
    private readonly reserved: string[],
  ) {}

  async takeInto(name: string, take: Take): Promise<Checkpoint> {
    const directory = realPath(take.directory);
    const isGone = directory !== null && look(directory) === null;
    if (!directory || !(isGone || statsOf(directory)?.isDirectory())) throw missing(take.directory);
    const store = this.stores.named(name);
    const limits = { ...DEFAULT_LIMITS, ...take.limits };
    const inside = this.reserved
      .map((path) => realPath(path) ?? path)
      .filter((path) => isInside(path, directory));
    const reserved = new Set(inside.map((path) => toName(below(path, directory))));
    return this.stores.inDirectory(directory, store, async () => {
      const key = JSON.stringify([directory, limits, statsOf(join(directory, '.gitignore'))?.ctimeMs]);
      const refusal = this.refusals.get(key);
      if (refusal && refusal.until > Date.now()) throw refusal.problem;
      const rules = new IgnoreRules(directory, store, take.environment ?? this.environment);
      const [captured, head] = await Promise.all([
        isGone ? captureNothing(store) : capture(store, { directory, rules, limits, reserved }),
        rules.head(),
      ]).catch((problem) => {
        if (problem instanceof TooLarge) this.refusals.set(key, { until: Date.now() + REFUSED_MS, problem });
        throw problem;
      });
      const id = this.records.newId(take.session);
      const checkpoint = {
        id,
        directory,
        store: name,
        maxFileBytes: limits.maxFileBytes,
        ...captured,
        ...head,
      };
      await this.records.save(checkpoint);
      return checkpoint;
    });
  }
}

export function missing(directory: string): Problem {
  return new Problem('not-found', `The directory ${directory} is not there.`);
}
