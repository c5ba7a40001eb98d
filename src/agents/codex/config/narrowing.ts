/** Which of a repository's settings hold: those that restrict always, those that widen never, the rest if trusted. */
import { isDeepStrictEqual } from 'node:util';
import { isFeatureOn, onlyGrants, SENSITIVE_FEATURE } from './features.ts';
import { isTable, leavesOf, merge, type Table, tableAt, tableWith, valueAt, without } from './tables.ts';
import { withPatternLists } from './variables.ts';

/** The narrowest first, and what holds where nothing is set. */
const SCALES: [RegExp, unknown[], unknown][] = [
  [/^sandbox_mode$/, ['read-only', 'workspace-write', 'danger-full-access'], 'workspace-write'],
  [/^approval_policy$/, ['untrusted', 'on-request', 'never'], 'on-request'],
  [/^sandbox_workspace_write\.network_access$/, [false, true], false],
  [/^sandbox_workspace_write\.exclude_/, [true, false], false],
  [/^web_search$/, ['disabled', 'cached', 'indexed', 'live'], 'cached'],
  [/^shell_environment_policy\.inherit$/, ['none', 'core', 'all'], 'all'],
  [/approval_mode$/, ['prompt', 'writes', 'auto', 'approve'], 'auto'],
  [/approvals_reviewer$/, ['user'], 'user'],
];

/** They decide what is confined, asked or trusted, and have no order from narrow to wide. */
const NOT_FOR_A_REPOSITORY =
  /^(sandbox_workspace_write|approval_policy|auto_review|projects|project_root_markers|profiles?)(\.|$)/;
const WRITABLE_ROOTS = 'sandbox_workspace_write.writable_roots';
const DEFAULTS = new Map<string, unknown>([
  [WRITABLE_ROOTS, []],
  ['project_root_markers', ['.git']],
  ['shell_environment_policy.include_only', []],
]);
const SWITCH = /^(features\.|allow_login_shell$|tools\.)|(enabled|\.ignore_default_excludes)$/;
const FORBIDDING_LIST = /\.disabled_tools$|^shell_environment_policy\.exclude$/;
const ALLOWING_LIST = /\.enabled_tools$|^shell_environment_policy\.include_only$/;

type Verdict = { effect: 'restricts' | 'neutral'; value: unknown } | { effect: 'widens' };

export interface Wider {
  key: string;
  value: unknown;
}

export interface Narrowed {
  kept: Table;
  /** The rest that would have widened something. */
  leftOut: Wider[];
}

/** Permission profiles and hooks are no part of the result. */
export function narrow(own: Table, layers: Table[], isTrusted: boolean): Narrowed {
  let kept: Table = {};
  const leftOut: Wider[] = [];
  for (const layer of layers) {
    const below = merge(withPatternLists(own), kept);
    const settings = without(withPatternLists(layer), 'permissions', 'default_permissions', 'hooks');
    for (const [path, value] of leavesOf(settings)) {
      const verdict = judge(path, value, below);
      const [section, server = ''] = path;
      // Codex refuses a config that restricts a server which it does not define.
      const lacksServer = section === 'mcp_servers' && !tableAt(below, section)[server];
      if (verdict.effect === 'widens') leftOut.push({ key: path.join('.'), value });
      else if (isTrusted || (verdict.effect === 'restricts' && !lacksServer))
        kept = merge(kept, tableWith(path, verdict.value));
    }
  }
  return { kept, leftOut };
}

function judge(path: string[], value: unknown, config: Table): Verdict {
  const key = path.join('.');
  const below = valueAt(config, ...path);
  // In a thread's overrides such a key would be read as a path.
  if (path[0]?.includes('.')) return { effect: 'widens' };
  if (isDeepStrictEqual(value, below ?? DEFAULTS.get(key))) return { effect: 'neutral', value };
  if (path[0] === 'features' && SENSITIVE_FEATURE.test(path[1] ?? ''))
    return judgeFeature(path, value, config);
  if (key === WRITABLE_ROOTS && Array.isArray(value) && Array.isArray(below))
    return value.every((root) => below.includes(root))
      ? { effect: 'restricts', value }
      : { effect: 'widens' };

  const inForce = below ?? inheritedAt(path, config);
  const [, scale, usual] = SCALES.find(([pattern]) => pattern.test(key)) ?? [];
  if (scale) {
    const rank = scale.indexOf(value);
    const isNarrower = rank === 0 || (rank > 0 && rank <= scale.indexOf(inForce ?? usual));
    return isNarrower ? { effect: 'restricts', value } : { effect: 'widens' };
  }
  if (NOT_FOR_A_REPOSITORY.test(key)) return { effect: 'widens' };
  if (SWITCH.test(key) && value === false) return { effect: 'restricts', value };
  if (SWITCH.test(key) && inForce === false) return { effect: 'widens' };

  if (Array.isArray(value) && FORBIDDING_LIST.test(key))
    return { effect: 'restricts', value: [...new Set([...(Array.isArray(below) ? below : []), ...value])] };
  if (Array.isArray(value) && ALLOWING_LIST.test(key)) {
    // To `include_only`, an empty list means no limit.
    const liftsLimit = (list: unknown[]) => list.length === 0 && key.endsWith('include_only');
    const isLimited = Array.isArray(below) && !liftsLimit(below);
    const common = isLimited ? value.filter((entry) => below.includes(entry)) : value;
    return liftsLimit(common) ? { effect: 'widens' } : { effect: 'restricts', value: common };
  }
  if (key === 'developer_instructions' && typeof below === 'string')
    return { effect: 'neutral', value: below.includes(String(value)) ? below : `${below}\n\n${value}` };
  return { effect: 'neutral', value };
}

/** Where a tool has no setting, that of its server or app holds, and where an app has none, that of all apps. */
function inheritedAt(path: string[], config: Table): unknown {
  const isOfTool = path.length > 3 && path.at(-3) === 'tools';
  const wider = isOfTool ? [...path.slice(0, -3), `default_tools_${path.at(-1)}`] : path;
  const [section, , ...setting] = wider;
  const ofAllApps = section === 'apps' ? valueAt(config, section, '_default', ...setting) : undefined;
  return valueAt(config, ...wider) ?? ofAllApps;
}

function judgeFeature([, feature = '', ...rest]: string[], value: unknown, config: Table): Verdict {
  if (rest.length > 0 && rest.join('.') !== 'enabled') return { effect: 'widens' };
  if (value === false && onlyGrants(feature)) return { effect: 'restricts', value };
  // A plain switch would replace a table of the person's, with the limits in it.
  const replacesTable = value === true && rest.length === 0 && isTable(valueAt(config, 'features', feature));
  return value === isFeatureOn(config, feature) && !replacesTable
    ? { effect: 'neutral', value }
    : { effect: 'widens' };
}
