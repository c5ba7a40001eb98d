/** For agents that pass on the words of many providers, and little else. */
import { z } from 'zod';
import { parseJson } from '../system/json.ts';
import type { ModelFailure } from './model-failure.ts';

/** Matches the variables in which providers take a login. */
export const PROVIDER_LOGINS =
  /(^|_)(API_KEY|API_TOKEN|AUTH_TOKEN|OAUTH_TOKEN)$|^(AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK)|GOOGLE_APPLICATION_CREDENTIALS|(COPILOT_)?GITHUB_TOKEN|GITLAB_TOKEN|HF_TOKEN|OPENCODE_AUTH_CONTENT)$/;

/** No status tells these apart. */
const REFUSALS: [RegExp, ModelFailure][] = [
  [
    /spend(ing)?.?(limit|cap)|credit balance|insufficient.?(quota|credits?|balance|funds)|billing.?(error|hard.?limit)|payment required/i,
    'spend-limit',
  ],
  [/usage.?limit|quota/i, 'usage-limit'],
  [/content.?(filter|policy|management)|(usage|safety|cyber).?(polic|system)|policy.?violation/i, 'policy'],
  [
    /model.?not.?found|(unknown|invalid|no such|unsupported) model|model\b.{0,80}\b(does not exist|not found|not supported)|not_found_error.{0,40}model/i,
    'unknown-model',
  ],
];

export function refusalIn(words: string): ModelFailure | undefined {
  return REFUSALS.find(([pattern]) => pattern.test(words))?.[1];
}

const Said = z.object({ message: z.string() });
const Body = z.union([z.object({ error: Said }).transform(({ error }) => error), Said]);

/** A provider's body of JSON gives way to the message in it, or to nothing. */
export function withoutJson(words: string): string {
  return words
    .replace(/\[?\{\s*".*/s, (body) => {
      const whole = body.slice(body.indexOf('{'), body.lastIndexOf('}') + 1);
      return withoutJson(Body.safeParse(parseJson(whole)).data?.message ?? '');
    })
    .replace(/[\s:]+$/, '');
}
