/** Which of a repository's settings hold: those that restrict always, those that widen never, the rest if trusted. */
import { isDeepStrictEqual } from 'node:util';
import { leavesOf, merge, type Table, tableAt, tableWith, valueAt, without } from './tables.ts';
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
  /^(sandbox_workspace_write|approval_policy|auto_review|projects|project_root_markers|profiles?|features\.\w*(hooks|approval|permissions|guardian|proxy|sandbox|bwrap|landlock|elicitation|masking|web_search)\w*)(\.|$)/;
const SWITCH = /^(features\.|allow_login_shell$|tools\.)|(enabled|\.ignore_default_excludes)$/;
const FORBIDDING_LIST = /\.disabled_tools$|^shell_environment_policy\.exclude$/;
const ALLOWING_LIST = /\.enabled_tools$|^shell_environment_policy\.include_only$/;

type Verdict = { effect: 'restricts' | 'neutral'; value: unknown } | { effect: 'widens' };

export interface Narrowed {
  kept: Table;
  /** The keys of the rest that would have widened something. */
  leftOut: string[];
}

/** Permission profiles and hooks are no part of the result. */
export function narrow(own: Table, layers: Table[], isTrusted: boolean): Narrowed {
  let kept: Table = {};
  const leftOut = new Set<string>();
  for (const layer of layers) {
    const below = merge(withPatternLists(own), kept);
    const settings = without(withPatternLists(layer), 'permissions', 'default_permissions', 'hooks');
    for (const [path, value] of leavesOf(settings)) {
      const verdict = judge(path, value, valueAt(below, ...path));
      const [section, server = ''] = path;
      // Codex refuses a config that restricts a server which it does not define.
      const lacksServer = section === 'mcp_servers' && !tableAt(below, section)[server];
      if (verdict.effect === 'widens') leftOut.add(path.join('.'));
      else if (isTrusted || (verdict.effect === 'restricts' && !lacksServer))
        kept = merge(kept, tableWith(path, verdict.value));
    }
  }
  return { kept, leftOut: [...leftOut] };
}

function judge(path: string[], value: unknown, below: unknown): Verdict {
  const key = path.join('.');
  // In a thread's overrides such a key would be read as a path.
  if (path[0]?.includes('.')) return { effect: 'widens' };
  if (isDeepStrictEqual(value, below)) return { effect: 'neutral', value };

  const [, scale, usual] = SCALES.find(([pattern]) => pattern.test(key)) ?? [];
  if (scale) {
    const rank = scale.indexOf(value);
    const isNarrower = rank === 0 || (rank > 0 && rank <= scale.indexOf(below ?? usual));
    return isNarrower ? { effect: 'restricts', value } : { effect: 'widens' };
  }
  if (NOT_FOR_A_REPOSITORY.test(key)) return { effect: 'widens' };
  if (SWITCH.test(key) && value === false) return { effect: 'restricts', value };
  if (SWITCH.test(key) && below === false) return { effect: 'widens' };

  if (Array.isArray(value) && FORBIDDING_LIST.test(key))
    return { effect: 'restricts', value: [...new Set([...(Array.isArray(below) ? below : []), ...value])] };
  if (Array.isArray(value) && ALLOWING_LIST.test(key)) {
    const common = Array.isArray(below) ? value.filter((entry) => below.includes(entry)) : value;
    // To `include_only`, an empty list means no limit.
    const liftsLimit = common.length === 0 && key.endsWith('include_only');
    return liftsLimit ? { effect: 'widens' } : { effect: 'restricts', value: common };
  }
  if (key === 'developer_instructions' && typeof below === 'string')
    return { effect: 'neutral', value: below.includes(String(value)) ? below : `${below}\n\n${value}` };
  return { effect: 'neutral', value };
}
