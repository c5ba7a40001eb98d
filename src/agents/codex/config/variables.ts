/** A session's own variables on a server that it shares, through the policy that Codex applies to each command. */
import type { Environment } from '../../../system/environment.ts';
import { PER_SESSION_VARIABLES } from '../../../system/session-variables.ts';
import { listAt, type Table, tableAt, without } from './tables.ts';

const POLICY = 'shell_environment_policy';
const DEFAULT_EXCLUDES = ['*KEY*', '*SECRET*', '*TOKEN*'];

/** A policy has either `filters` or two lists, and a layer in one form drops all that is below it in the other. */
export function withPatternLists(config: Table): Table {
  const policy = tableAt(config, POLICY);
  if (!policy.filters) return config;
  const filters = Object.entries(tableAt(policy, 'filters'));
  const list = (key: string, action: string) => {
    const patterns = filters.filter(([, given]) => given === action).map(([pattern]) => pattern);
    return patterns.length > 0 ? { [key]: patterns } : {};
  };
  const lists = { ...list('exclude', 'exclude'), ...list('include_only', 'include') };
  return { ...config, [POLICY]: { ...without(policy, 'filters'), ...lists } };
}

/** What is `set` passes `inherit` and `exclude`, so those are applied here. Codex applies `include_only` last. */
export function sessionVariables(config: Table, environment: Environment): Table {
  const policy = tableAt(withPatternLists(config), POLICY);
  const exclude = listAt(policy, 'exclude');
  const patterns = policy.ignore_default_excludes === false ? [...exclude, ...DEFAULT_EXCLUDES] : exclude;
  const isInherited = (name: string) =>
    (policy.inherit ?? 'all') === 'all' && !patterns.some((pattern) => matches(pattern, name));
  const own = PER_SESSION_VARIABLES.filter((name) => environment[name] !== undefined && isInherited(name));
  return {
    [POLICY]: {
      exclude: [...exclude, ...PER_SESSION_VARIABLES],
      include_only: listAt(policy, 'include_only'),
      set: { ...Object.fromEntries(own.map((name) => [name, environment[name]])), ...tableAt(policy, 'set') },
    },
  };
}

function matches(pattern: string, name: string): boolean {
  const source = pattern
    .replace(/[^\w*?]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`, 'i').test(name);
}
