/** Where the mode in force is not what the person may expect. The supervisor shows each once. */
import type { Mode, Settings } from '../../model/session.ts';
import { isFeatureOn } from './config/features.ts';
import { textAt } from './config/tables.ts';
import type { ThreadConfig } from './thread-config.ts';

const OWN_REVIEWER =
  'Your Codex config has its own reviewer decide requests, and Reeve asks you instead. To keep the reviewer, use `--approvals auto`.';
const ALWAYS_CONFINED =
  '`--no-sandbox` does not take away the sandbox that Codex has of its own. Only `--access full` does.';
const SOCKETS_OPEN =
  "With the network, Codex's own sandbox lets commands reach Reeve's sockets. `--sandbox` closes those.";
const MANAGED =
  "Your administrator's Codex permission profile cannot be added to. Commands are confined by that alone, which may leave open other agents' settings and, with the network, Reeve's sockets.";

export function modeWarnings(
  { effective, confinement }: ThreadConfig,
  asked: Settings,
  mode: Mode,
): string[] {
  const hasReviewer = (textAt(effective, 'approvals_reviewer') ?? 'user') !== 'user';
  const opensSockets = mode.network && !isFeatureOn(effective, 'network_proxy');
  const links = (asked.sandbox && mode.access === 'workspace' && confinement.bounds?.links) || [];
  const aboutSandbox = [
    asked.sandbox === false && ALWAYS_CONFINED,
    !asked.sandbox && opensSockets && SOCKETS_OPEN,
    asked.sandbox && !confinement.bounds && MANAGED,
    ...links.map(
      (path) =>
        `${path} is a link, and Codex cannot keep a confined command from replacing it. To have it guarded, put a copy in its place.`,
    ),
  ];
  return [
    hasReviewer && mode.approvals === 'ask' && OWN_REVIEWER,
    ...(mode.sandboxed ? aboutSandbox : []),
  ].filter((text) => typeof text === 'string');
}
