/** What the rules say about a permission that OpenCode asks for. The strictest of the lists decides. */
import { z } from 'zod';
import type { Asked, Rule } from './protocol.ts';
import { decidingRule, OUTSIDE } from './rule-lists.ts';
import type { Rulebook } from './rulebook.ts';
import { isGuarded, withoutOurs } from './rules.ts';
import { GUARD_COMMAND } from './shell-guard.ts';

export type Verdict =
  /** OpenCode asks only because Reeve's rules could not be exact. */
  | { type: 'allowed' }
  /** For the session's mode to decide. */
  | { type: 'open' }
  /** Without a rule where Reeve cannot tell which apply. */
  | { type: 'ask'; rule?: Rule }
  | { type: 'deny'; rule: Rule };

const Wanted = z.object({ permission: z.string(), patterns: z.array(z.string()) });

/** `ofConversation` are the rules that a conversation from elsewhere has of its own. */
export function verdictOn(
  asked: Asked,
  persona: string | undefined,
  { byPersona, mcpServers }: Rulebook,
  ofConversation: Rule[],
): Verdict {
  const { data: wanted } = Wanted.safeParse(asked);
  const lists = byPersona.get(persona ?? '');
  if (!wanted || !lists) return { type: 'ask' };
  const { permission, patterns } = wanted;
  const whole = [lists.own, withoutOurs(lists.reported)];
  const deciding = (pattern: string) =>
    [...whole, ...lists.further, ofConversation].flatMap(
      (rules) => decidingRule(rules, permission, pattern) ?? [],
    );

  const found = patterns.filter((pattern) => permission !== 'bash' || pattern !== GUARD_COMMAND);
  const restricting = (found.length > 0 ? found : patterns)
    .flatMap(deciding)
    .filter(({ action }) => action !== 'allow');
  const denial = restricting.find(({ action }) => action === 'deny');
  // No rule can name a line that has no command, so that is left to the person.
  if (denial && found.length > 0) return { type: 'deny', rule: denial };
  const byDefault = whole.flatMap((rules) => askingByDefault(rules, lists.key));
  const rule = restricting.find((one) => !byDefault.includes(one));
  if (rule) return { type: 'ask', rule };
  return { type: restricting.length > 0 || isGuarded(permission, mcpServers) ? 'open' : 'allowed' };
}

/** Why no mode answers a request. */
export function reasonToAsk(rule: Rule | undefined): string {
  if (!rule) return "Reeve cannot tell which of OpenCode's rules apply to this.";
  const named = `${rule.permission} for "${rule.pattern}"`;
  return rule.action === 'deny'
    ? `A rule in OpenCode's config denies ${named}, and OpenCode finds no command in this line.`
    : `An ask rule in OpenCode's config or its defaults calls for this, whatever the access: ${named}.`;
}

/** OpenCode's own rule about other directories, which is nobody's restriction. Its explorer has it twice. */
function askingByDefault(rules: Rule[], persona: string): Rule[] {
  return rules
    .filter(
      ({ permission, pattern, action }) => permission === OUTSIDE && pattern === '*' && action === 'ask',
    )
    .slice(0, persona === 'explore' ? 2 : 1);
}
