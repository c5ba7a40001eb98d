/** Who pays, by what Claude Code says of its login. Reeve reads no credential. */
import { z } from 'zod';
import type { Billing } from '../../model/agent.ts';

export const Account = z.object({
  tokenSource: z.string().optional(),
  apiKeySource: z.string().default('none'),
  apiProvider: z.string().default('firstParty'),
  subscriptionType: z.string().optional(),
  email: z.string().optional(),
  organization: z.string().optional(),
});
type Account = z.infer<typeof Account>;

/** Not AWS's general keys, which a project's commands use too. */
export const LOGIN_VARIABLES =
  /^(ANTHROPIC_(\w+_)?(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_\w*TOKEN|AWS_BEARER_TOKEN_BEDROCK)$/;

const PROVIDERS = new Map([
  ['bedrock', 'Amazon Bedrock account'],
  ['mantle', 'Amazon Bedrock account'],
  ['anthropicAws', 'AWS account'],
  ['vertex', 'Google Cloud account'],
  ['anthropicGoogleCloud', 'Google Cloud account'],
  ['foundry', 'Microsoft Foundry account'],
  ['gateway', "organization's gateway"],
]);
const SUBSCRIPTION_TOKEN = /^(claude\.ai|CLAUDE_CODE_OAUTH_TOKEN)/;

export function isLoggedIn({ tokenSource, apiKeySource }: Account): boolean {
  return tokenSource !== 'none' || apiKeySource !== 'none';
}

export function billingOf(account: Account): Billing {
  const { apiProvider, apiKeySource: key, tokenSource: token = 'none', subscriptionType, email } = account;
  if (apiProvider !== 'firstParty') return { payer: PROVIDERS.get(apiProvider) ?? `${apiProvider} account` };
  const who = email ?? account.organization;
  const whose = who ? ` (${who})` : '';
  if (subscriptionType) return { payer: `${subscriptionType} subscription${whose}` };
  const subscribes = SUBSCRIPTION_TOKEN.test(token);
  if (key === 'none') {
    if (token === 'claude.ai') return { payer: `Claude subscription${whose}` };
    return { payer: subscribes ? `Claude subscription in ${token}` : `token in ${token}` };
  }
  if (key === '/login managed key') return { payer: `Claude Console account${whose}` };
  const payer = `API key ${key === 'ANTHROPIC_API_KEY' ? 'in' : 'from'} ${key}`;
  if (!subscribes) return { payer };
  const remedy = key === 'ANTHROPIC_API_KEY' ? `unset ${key}` : `take ${key} out of its settings`;
  return {
    payer,
    warning: `Claude Code bills the ${payer} for each token, and not your subscription. To use the subscription, ${remedy} and start a new session.`,
  };
}
