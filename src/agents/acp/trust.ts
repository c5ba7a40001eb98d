/** The protocol cannot keep an agent from a directory's settings, so it starts only where they are trusted. */
import { Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import type { OpenOptions } from '../contract.ts';
import { type Loader, settingsIn } from './settings-files.ts';

export function untrustedSettings(
  { name, settings }: Loader,
  cwd: string,
  environment: Environment,
): string[] {
  return settingsIn(settings, cwd, environment).map(
    (path) => `${path}: Reeve cannot keep ${name} from loading this`,
  );
}

export function refuseIfUntrusted({ name, settings }: Loader, options: OpenOptions): void {
  const { trusted, mayLoadIfUnavoidable, cwd, environment } = options;
  const found = trusted || mayLoadIfUnavoidable ? [] : settingsIn(settings, cwd, environment);
  if (found.length === 0) return;
  throw new Problem(
    'failed',
    `${name} cannot be kept from loading ${found.join(', ')}, which you have not trusted. Start or resume a session of ${name} there to be asked, or use another agent.`,
  );
}

/** What Reeve cannot guarantee in this directory. */
export function settingsWarnings({ name, settings }: Loader, { cwd, environment }: OpenOptions): string[] {
  const found = settingsIn(settings, cwd, environment);
  if (found.length === 0) return [];
  return [
    `If ${name} loads ${found.join(', ')}, those settings can stop it from asking, or lift your own rules. Reeve cannot prevent that.`,
  ];
}
