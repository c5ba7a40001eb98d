/** The rules and hooks that Claude Code has at this moment. It reloads them as their files change. */
import { z } from 'zod';
import type { Call } from './formats/tools.ts';
import { MARK } from './hooks/mark.ts';
import type { ClaudeProcess } from './process.ts';
import { mayMatch } from './rules.ts';

const Rules = z.object({
  state: z.object({
    rules: z.array(z.object({ behavior: z.string(), rule: z.string(), notInEffect: z.boolean().optional() })),
    workspaceDirectories: z.array(z.object({ path: z.string() })),
  }),
});
const Hooks = z.object({
  hooks: z.array(
    z.object({
      event: z.string(),
      matcher: z.string().default(''),
      source: z.string(),
      commandText: z.string().default(''),
      disabled: z.boolean().optional(),
      runsInBackground: z.boolean().optional(),
    }),
  ),
});

export interface InForce {
  allowRules: string[];
  /** Beside the session's own. */
  directories: string[];
  /** Whether an ask rule may name the call. */
  mayAsk(call: Call): boolean;
  denyRuleFor(call: Call): string | undefined;
  /** The source of each that could decide about the tool. */
  hooksFor(event: string, tool: string): string[];
}

export async function readInForce(claude: ClaudeProcess): Promise<InForce> {
  const [{ state }, { hooks }] = await Promise.all([
    claude.call((query) => query.listPermissionRules()).then(Rules.parse),
    claude.call((query) => query.getHooksListing()).then(Hooks.parse),
  ]);
  const rulesThat = (wanted: string) =>
    state.rules
      .filter(({ behavior, notInEffect }) => behavior === wanted && !notInEffect)
      .map(({ rule }) => rule);
  const deciding = hooks.filter(
    (hook) => !hook.disabled && !hook.runsInBackground && !hook.commandText.endsWith(MARK),
  );
  return {
    allowRules: rulesThat('allow'),
    directories: state.workspaceDirectories.map(({ path }) => path),
    mayAsk: (call) => rulesThat('ask').some((rule) => mayMatch(rule, call)),
    denyRuleFor: (call) => rulesThat('deny').find((rule) => mayMatch(rule, call)),
    hooksFor: (event, tool) =>
      deciding
        .filter((hook) => hook.event === event && mayCover(hook.matcher, tool))
        .map(({ source }) => source),
  };
}

/** A matcher is a list of names, or a regular expression. */
function mayCover(matcher: string, tool: string): boolean {
  try {
    const pattern = new RegExp(matcher.replace(/\s*,\s*/g, '|'));
    return pattern.test(tool) || (tool === 'Monitor' && pattern.test('Bash'));
  } catch {
    return true;
  }
}
