/**
 * A policy that stands in for the person's own: it denies what theirs denies, and asks wherever their rules, their
 * settings or Gemini's list of harmless commands would go ahead. Of two rules with one priority, the first wins,
 * and a policy's rule goes before one that follows from the settings.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Environment } from '../../../system/environment.ts';
import { readText } from '../../../system/files.ts';
import { sha256 } from '../../../system/sha256.ts';
import { type Policy, type Rule, readPolicies, readSettings } from './gemini-settings.ts';
import type { StartContext } from './preset.ts';

type Tools = Pick<Rule, 'toolName' | 'commandPrefix' | 'mcpName'>;

const SHELL = 'run_shell_command';
const READERS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'];
const WEB = ['web_fetch', 'google_web_search'];

/** Those that Gemini gives the lists in its settings. */
const PRIORITY = { allowed: 300, core: 250, allowedServers: 100, highest: 999 };

/** Over ACP a sub-agent's request reaches nobody, and waits for ever. So only those that just read may start. */
const SUBAGENTS: Rule[] = [
  { toolName: ['codebase_investigator', 'cli_help'], decision: 'allow', priority: 0 },
  {
    toolName: 'invoke_agent',
    argsPattern: '.',
    decision: 'deny',
    priority: 0,
    denyMessage: 'This sub-agent could not ask for approval here. Do the work yourself.',
  },
];

/** Returns the file. */
export function writePolicy({ environment, files, session }: StartContext): string {
  const settings = readSettings(session.cwd, environment);
  const { policyPaths, repositoryAllows } = settings;
  const own = readPolicies(policyPaths.own);
  const extensions = readPolicies(policyPaths.extensions);
  const denials = (policies: Policy[]) => rulesOf(policies).filter(({ decision }) => decision === 'deny');
  const forbidden = [
    ...(session.offline ? [{ toolName: WEB }] : []),
    // No rule makes it ask about these.
    ...(session.settings.access === 'read-only' ? settings.trustedServers.map(ofServer) : []),
  ];
  const rule = [
    ...forbidden.map((tools): Rule => ({ ...tools, decision: 'deny', priority: PRIORITY.highest })),
    // A repository's lists would outrank these denials.
    ...[...(repositoryAllows ? denials(own) : []), ...denials(readPolicies(policyPaths.repository))].map(
      (denial) => ({
        ...denial,
        priority: Math.max(denial.priority, PRIORITY.allowed),
      }),
    ),
    ...rulesOf(own),
    ...settings.allowed.map((entry) => allowing(ofEntry(entry), PRIORITY.allowed)),
    ...settings.core.map((entry) => outsidePlans(allowing(ofEntry(entry), PRIORITY.core))),
    ...settings.allowedServers.map((name) => outsidePlans(allowing(ofServer(name), PRIORITY.allowedServers))),
    ...denials(extensions).map((denial) => ({ ...denial, priority: 0 })),
    outsidePlans(allowing({ toolName: SHELL }, 0)),
    allowing({ toolName: WEB }, 0),
  ].flatMap(asking);
  rule.push(...SUBAGENTS);
  const text = stringify({ rule, safety_checker: own.flatMap((policy) => policy.safety_checker) });
  const file = join(files, `gemini-policy-${sha256(text).slice(0, 16)}.toml`);
  // Another session's process may be reading it.
  if (readText(file) !== text) writeFileSync(file, text, { mode: 0o600 });
  return file;
}

/** An administrator's rules outrank any that Reeve can give. */
export function adminAllowances(cwd: string, environment: Environment): string[] {
  return readPolicies(readSettings(cwd, environment).policyPaths.admin).flatMap(({ file, rule }) => {
    const tools = rule.flatMap(({ decision, toolName }) => (decision === 'allow' ? toolName : []));
    const changing = tools.filter((tool) => ['*', SHELL, 'write_file', 'replace'].includes(tool));
    return changing.length > 0 ? `${file} allows ${[...new Set(changing)].join(', ')}` : [];
  });
}

function rulesOf(policies: Policy[]): Rule[] {
  return policies.flatMap(({ rule }) => rule);
}

function asking(rule: Rule): Rule[] {
  if (rule.decision === 'deny') return [rule];
  const tools = [rule.toolName].flat();
  const mayRead = rule.decision === 'allow' && rule.mcpName === undefined;
  const readers = mayRead ? READERS.filter((tool) => tools.includes(tool) || tools.includes('*')) : [];
  // Unless a rule has a pattern, Gemini runs the commands that it holds to be harmless, whatever the rule says.
  const pattern = !(rule.argsPattern ?? rule.commandPrefix ?? rule.commandRegex) && { argsPattern: '.' };
  const ask: Rule = { ...rule, ...pattern, decision: 'ask_user' };
  return readers.length > 0 ? [{ ...rule, toolName: readers }, ask] : [ask];
}

function allowing(tools: Tools, priority: number): Rule {
  return { ...tools, decision: 'allow', priority };
}

/** Plan mode denies these by rules of a lower rank, which asking would lift. */
function outsidePlans(rule: Rule): Rule {
  return { ...rule, modes: ['default', 'autoEdit', 'yolo'] };
}

/** As in `write_file` or `run_shell_command(git status)`. */
function ofEntry(entry: string): Tools {
  const [, name = entry, commandPrefix] = /^([\w-]+)\((.*)\)$/.exec(entry) ?? [];
  const toolName = name === 'ShellTool' ? SHELL : name;
  return toolName === SHELL && commandPrefix ? { toolName, commandPrefix } : { toolName };
}

function ofServer(mcpName: string): Tools {
  return { toolName: '*', mcpName };
}
