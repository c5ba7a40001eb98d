/** Whether Codex is logged in, and who pays. */
import { z } from 'zod';
import type { Billing } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { Refusal } from '../contract.ts';
import { type Table, tableAt, textAt } from './config/tables.ts';
import { HOW_TO_LOG_IN } from './failures.ts';
import type { Rpc } from './rpc.ts';
import { ownConfig } from './thread-config.ts';

export const LOGGED_OUT = `Codex is not logged in. ${HOW_TO_LOG_IN}`;

const Account = z.object({
  type: z.string(),
  email: z.string().nullish(),
  planType: z.string().nullish(),
  workspaceName: z.string().nullish(),
});
const AccountRead = z.object({ account: Account.nullish(), requiresOpenaiAuth: z.boolean() });

const PAYERS = new Map([
  ['apiKey', 'API key given to `codex login`'],
  ['amazonBedrock', 'Amazon Bedrock account'],
  ['gcp', 'Google Cloud account'],
]);

/** Null if it is logged out. */
export async function readBilling(rpc: Rpc): Promise<Billing | null> {
  // With a config that it cannot read, Codex falls back on its defaults and would seem logged out.
  const config = await ownConfig(rpc).catch((error) => {
    throw new Problem(
      'failed',
      `Codex cannot read its config (${describeError(error)}). Fix that, then try again.`,
    );
  });
  const { account, requiresOpenaiAuth } = await rpc.read(AccountRead, 'account/read', {}).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Problem(
      'failed',
      `Codex cannot check its login (${error.message}). Check the network, or run \`codex login\`.`,
    );
  });
  if (!account && requiresOpenaiAuth) return null;
  return { payer: payerOf(account, config) };
}

function payerOf(account: z.infer<typeof Account> | null | undefined, config: Table): string {
  const provider = textAt(config, 'model_provider') ?? 'openai';
  // A provider's own key goes before a login.
  const variable = textAt(tableAt(config, 'model_providers', provider), 'env_key');
  if (variable) return `API key in ${variable}`;
  if (!account) return `provider "${provider}" in Codex's config`;
  if (account.type !== 'chatgpt') return PAYERS.get(account.type) ?? `${account.type} account`;
  const { planType, email, workspaceName } = account;
  const plan = planType && planType !== 'unknown' ? ` ${planType.replaceAll('_', ' ')}` : '';
  const who = [email, workspaceName].filter(Boolean).join(', ');
  return `ChatGPT${plan} subscription${who && ` (${who})`}`;
}
