/**
 * Tells the person at once when a followed file has changed. No approval rests on this: each reads the file itself.
 * It polls, as a watch is lost when an editor or git replaces the file or its folder.
 */
import { dirname } from 'node:path';
import { alertOfChangedFile } from '../../model/alert.ts';
import { describeChangedFile } from '../../model/followed-file.ts';
import { type FileVersion, type Grant, grantState } from '../../model/grant.ts';
import { describeError } from '../../model/problem.ts';
import { digestOf } from '../../system/files.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { isInScope } from './policy/scope.ts';

const LOOK_MS = 1000;
/** An editor may empty the file, or move it away, before it writes the same again. */
const SETTLE_MS = 300;

/** Returns what to call after a load. No timer runs while no file is followed. */
export function followFiles(supervisor: Supervisor): () => void {
  const { grants, options } = supervisor;
  const { clock, log } = options;
  let isWaiting = false;

  function followedVersions(): FileVersion[] {
    const versions = grants.all
      .filter((grant) => grantState(grant, clock.now()) === 'active')
      .flatMap(({ followed }) => (followed && followed.changedAt === undefined ? followed : []));
    return [...new Map(versions.map((version) => [version.path + version.sha256, version])).values()];
  }

  function lookSoon(suspects: string[] = []): void {
    if (isWaiting || followedVersions().length === 0) return;
    isWaiting = true;
    clock.after(suspects.length > 0 ? SETTLE_MS : LOOK_MS, () => {
      isWaiting = false;
      if (supervisor.phase === 'ending') return;
      const changed = followedVersions().filter(({ path, sha256 }) => digestOf(path) !== sha256);
      try {
        for (const version of changed) if (suspects.includes(version.path)) grants.noteChanged(version);
      } catch (error) {
        log(`Noting a changed grant file failed: ${describeError(error)}`);
      }
      lookSoon(changed.map(({ path }) => path));
    });
  }

  function tell(path: string, concerned: Grant[]): void {
    options.alert(alertOfChangedFile(path), { agent: '', cwd: dirname(path) });
    for (const runner of supervisor.runners.awake()) {
      if (runner.record.session.link !== 'open') continue;
      const origin = runner.origin();
      if (concerned.some((grant) => isInScope(grant, origin)))
        runner.applyInTurn((step) => step.notice('warning', describeChangedFile(path)));
    }
  }

  grants.onFileChanged = (path, concerned) => queueMicrotask(() => tell(path, concerned));
  lookSoon();
  return lookSoon;
}
