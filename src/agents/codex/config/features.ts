/** The features that decide what is confined, asked or searched. Some guard and some grant, so off is not always narrower. */
import { isTable, type Table, valueAt } from './tables.ts';

export const SENSITIVE_FEATURE =
  /hooks|approval|permissions|guardian|proxy|sandbox|bwrap|landlock|elicitation|masking|web_search/;

/** Turned off, these only take something away. Reeve lets no guardian approve. */
const GRANTING =
  /^(guardian|(standalone_)?web_search(_request)?$|request_permissions|exec_permission_approvals$|auth_elicitation$)/;

export const ON_BY_DEFAULT = [
  'auth_elicitation',
  'guardian_approval',
  'guardian_include_additional_context',
  'guardian_reuse_parent_compaction',
  'hooks',
  'system_proxy_fallback',
  'tool_call_mcp_elicitation',
  'write_stdin_approval',
];

/** The current name first, which wins. */
const SYNONYMS = [
  ['hooks', 'codex_hooks'],
  ['web_search_request', 'web_search'],
];

export function isFeatureOn(config: Table, feature: string): boolean {
  const names = SYNONYMS.find((group) => group.includes(feature)) ?? [feature];
  const given = names.map((name) => valueAt(config, 'features', name)).find((value) => value !== undefined);
  const isOn = isTable(given) ? given.enabled : given;
  return typeof isOn === 'boolean' ? isOn : names.some((name) => ON_BY_DEFAULT.includes(name));
}

export function onlyGrants(feature: string): boolean {
  return GRANTING.test(feature);
}
