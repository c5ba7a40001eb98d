/** The settings that Reeve lays over Claude Code's own, and the cases in which none would keep a restriction. */
import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../../model/problem.ts';
import { restatedRule } from './path-rules.ts';
import { hasOwnSandbox, personalSettings, restrictionsFor, type SettingsStack } from './restrictions.ts';
import { PATH_OPENINGS } from './sandbox-lock.ts';
import { Fields, listAt, stringsAt, valueAt, withValue } from './settings-files.ts';

/** Throws a `Problem` in those cases. `confines`: Reeve turns the sandbox on. */
export function overlayFor(stack: SettingsStack, confines = false): Fields {
  checkSandboxHolds(stack, confines);
  checkManagedRulesHold(stack);
  const restrictions = restrictionsFor(stack);
  const own = stack.isLoaded && stack.files.find((file) => file.isPersonal && file.isLeftBehind)?.fields;
  if (!own) return restrictions;
  const env = { ...Fields.safeParse(own.env).data, ...Fields.safeParse(restrictions.env).data };
  return withValue({ ...restrictions, env }, 'permissions.allow', stringsAt(own, 'permissions.allow'));
}

const OPENINGS = [
  ...PATH_OPENINGS,
  ...[
    ...['excludedCommands', 'network.allowedDomains', 'network.allow', 'network.allowUnixSockets'],
    ...['network.allowLocalPorts', 'network.allowMachLookup', 'network.trustGitOverSsh'],
  ].map((key) => `sandbox.${key}`),
];
/** On Reeve's terms, these paths stay shut, these commands are asked about, and these hosts are denied. */
const ANSWERED_OPENINGS = [...PATH_OPENINGS, 'sandbox.excludedCommands', 'sandbox.network.allowedDomains'];
/** The sandbox takes further hosts and directories from these. */
const OPENING_RULE = /^(WebFetch\(domain:|Edit\((\/\/|~|\.\.))/;
/** Another proxy would not ask about any host. */
const PROXIES = ['sandbox.network.httpProxyPort', 'sandbox.network.socksProxyPort'];

/**
 * No later source can take an entry out of a list, so a repository that adds to what the sandbox lets through is
 * refused. The sandbox heeds its allow rules and directories even where Claude Code does not trust it.
 */
function checkSandboxHolds(stack: SettingsStack, confines: boolean): void {
  if (!stack.isLoaded || !(confines || hasOwnSandbox(stack))) return;
  const own = personalSettings(stack);
  const openings = OPENINGS.filter((key) => !confines || !ANSWERED_OPENINGS.includes(key));
  for (const { path, fields } of stack.files.filter(({ isFound, isPersonal }) => isFound && !isPersonal)) {
    const adds = (key: string, entries = listAt(fields, key)) =>
      entries.some(
        (entry) => !own.some((mine) => listAt(mine, key).some((one) => isDeepStrictEqual(one, entry))),
      );
    const changes = (key: string) =>
      valueAt(fields, key) && !own.some((mine) => valueAt(mine, key) === valueAt(fields, key));
    const rules = stringsAt(fields, 'permissions.allow').filter((rule) => OPENING_RULE.test(rule));
    const keys = [
      ...openings.filter((key) => adds(key)),
      ...(!confines && adds('permissions.allow', rules) ? ['permissions.allow'] : []),
      ...PROXIES.filter(changes),
    ];
    if (keys.length === 0) continue;
    throw new Problem(
      'failed',
      `The repository's ${relative(stack.cwd, path)} would open your Claude Code sandbox further (${keys.join(', ')}), and Reeve cannot take that back. Copy those entries into your own .claude/settings.local.json if you agree with them, or else remove them${hasOwnSandbox(stack) ? '' : ' or use --no-sandbox'}. Then resume the session.`,
    );
  }
}

/** Under this lock Claude Code ignores every rule that Reeve gives it. */
function checkManagedRulesHold(stack: SettingsStack): void {
  if (valueAt(stack.managed, 'allowManagedPermissionRulesOnly') !== true) return;
  const rules = ['permissions.deny', 'permissions.ask'].flatMap((key) => stringsAt(stack.managed, key));
  const lost = rules.find((rule) => /\((\/\/|~\/)/.test(rule) && restatedRule(rule, null, stack).length > 1);
  if (!lost) return;
  throw new Problem(
    'failed',
    `Your organization's Claude Code settings have the rule ${lost}, and allow no rule that would extend it to a worktree. Start a session in the main checkout instead.`,
  );
}
