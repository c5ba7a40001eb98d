/** OpenCode's permission rules, of which the last that matches wins, and the lists of them that a persona is held to. */
import { z } from 'zod';
import type { Profile } from '../../model/profile.ts';
import type { Environment } from '../../system/environment.ts';
import { toolsAsPermissions, withVariables } from './config-files.ts';
import { EDITING_TOOLS } from './edits.ts';
import { isSwitchedOff, type Layers, personasIn } from './layers.ts';
import { Rule } from './protocol.ts';
import { merge, type Table, tableIn } from './tables.ts';

export const OUTSIDE = 'external_directory';

const DEFAULTS = {
  '*': 'allow',
  doom_loop: 'ask',
  [OUTSIDE]: 'ask',
  question: 'deny',
  plan_enter: 'deny',
  plan_exit: 'deny',
  read: { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
};

const EXPLORING = ['grep', 'glob', 'list', 'bash', 'webfetch', 'websearch', 'read'];

/** Only to foresee what a server will say. Where this is wrong, another has to be started. */
export const BUILT_IN: Record<string, Table> = {
  build: { question: 'allow', plan_enter: 'allow' },
  plan: { question: 'allow', plan_exit: 'allow', task: { general: 'deny' }, edit: 'deny' },
  general: { todowrite: 'deny' },
  explore: { '*': 'deny', ...Object.fromEntries(EXPLORING.map((tool) => [tool, 'allow'])), [OUTSIDE]: 'ask' },
  compaction: { '*': 'deny' },
  summary: { '*': 'deny' },
  title: { '*': 'deny' },
};

export interface Sources {
  layers: Layers;
  profile: Profile;
  environment: Environment;
}

/** What OpenCode makes of the person's own config. */
export function foreseenRules(persona: string, { layers, environment }: Sources): Rule[] {
  const builtIn = [DEFAULTS, BUILT_IN[persona]].flatMap((table) => rulesIn(table, environment));
  return [...builtIn, ...rulesOf(layers.own, persona, environment)];
}

/** The lists beside the person's own. Each can only narrow: its `allow` is an exception to its own rules alone. */
export function furtherLists(persona: string, { layers, profile, environment }: Sources): Rule[][] {
  const { own, repository, isLoaded } = layers;
  const usual = String(own.default_agent ?? 'build');
  const theirs = merge(...repository);
  const isTheirs = persona in personasIn(theirs) && !(persona in BUILT_IN || persona in personasIn(own));
  // A repository must not get round the rules for the person's usual persona by bringing another.
  const standsIn =
    isTheirs || persona === theirs.default_agent || isSwitchedOff(personasIn(theirs)[usual] ?? {});
  const replaced = !isLoaded && persona === usual && theirs.default_agent;
  const forbidden = (profile.forbidTools ?? []).map((tool) => (EDITING_TOOLS.has(tool) ? 'edit' : tool));
  return [
    ...repository.map((config) => rulesOf(config, persona, environment)),
    standsIn ? rulesWritten(personasIn(own)[usual], environment) : [],
    replaced ? rulesWritten(personasIn(theirs)[String(replaced)], environment) : [],
    // The person's own `edit: allow` or `ask` would lift plan mode's ban.
    (persona === 'plan' ? ['edit', ...forbidden] : forbidden).map((tool) => everywhere(tool, 'deny')),
  ];
}

export function everywhere(permission: string, action: Rule['action']): Rule {
  return { permission, pattern: '*', action };
}

export function decidingRule(rules: Rule[], permission: string, pattern: string): Rule | undefined {
  return rules.findLast((rule) => matches(permission, rule.permission) && matches(pattern, rule.pattern));
}

/** As OpenCode matches: `*` and `?` take any character, and `ls *` also matches `ls`. */
export function matches(text: string, wildcard: string): boolean {
  const [plain, pattern] = [text.replaceAll('\\', '/'), wildcard.replaceAll('\\', '/')];
  return fits(plain, pattern) || (pattern.endsWith(' *') && fits(plain, pattern.slice(0, -2)));
}

/** Not a regular expression, with which a repository's many stars could hold up the supervisor. */
function fits(text: string, pattern: string): boolean {
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    if (pattern[next] === '*') [star, resume, next] = [next, at, next + 1];
    else if (pattern[next] === '?' || pattern[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [next, at, resume] = [star + 1, resume + 1, resume + 1];
    else return false;
  }
  return !/[^*]/.test(pattern.slice(next));
}

export function rulesOf(config: Table, persona: string, environment: Environment): Rule[] {
  const permission = merge(toolsAsPermissions(config.tools), tableIn(config.permission));
  return [{ ...config, permission }, personasIn(config)[persona]].flatMap((holder) =>
    rulesWritten(holder, environment),
  );
}

const Listed = z.object({ action: z.string(), resource: z.string(), effect: z.string() });

/** Version 1 has a table, `permission`. Version 2 reads that, and then a list, `permissions`. */
function rulesWritten(holder: Table | undefined, environment: Environment): Rule[] {
  const listed = z.array(Listed.nullable().catch(null)).catch([]).parse(holder?.permissions);
  const tables = listed.map((rule) => rule && { [rule.action]: { [rule.resource]: rule.effect } });
  return [holder?.permission, ...tables].flatMap((table) => rulesIn(table, environment));
}

function rulesIn(permissions: unknown, environment: Environment): Rule[] {
  // These go back into OpenCode's config, where it would fill in whichever file a repository names.
  const filled = (text: string) => withVariables(text, environment).replace(/\{(file|env):[^}]*\}?/g, '*');
  const home = environment.HOME ?? '';
  return Object.entries(tableIn(permissions)).flatMap(([permission, value]) =>
    Object.entries(typeof value === 'string' ? { '*': value } : tableIn(value)).flatMap(([written, said]) => {
      const action = z.string().transform(filled).pipe(Rule.shape.action).safeParse(said).data;
      const pattern = filled(written).replace(/^(~(?=\/|$)|\$HOME)/, () => home);
      return action ? [{ permission: filled(permission), pattern, action }] : [];
    }),
  );
}
