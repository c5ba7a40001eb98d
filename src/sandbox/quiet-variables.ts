import type { Environment } from '../system/environment.ts';

/** Without these, `npm test` and its kin look for updates or send statistics, and each such host would be a request. */
const QUIET = {
  npm_config_update_notifier: 'false',
  NO_UPDATE_NOTIFIER: '1',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  CHECKPOINT_DISABLE: '1',
  DO_NOT_TRACK: '1',
};

/** For a confined command without the network: those that it is not `given` already. */
export function quietVariables(given: Record<string, unknown>): Environment {
  const names = new Set(Object.keys(given).map((name) => name.toLowerCase()));
  return Object.fromEntries(Object.entries(QUIET).filter(([name]) => !names.has(name.toLowerCase())));
}
