/** Reads a client's reply as a decision, for the ledger alone: Codex gets the reply as it was written. */
import { z } from 'zod';
import type { Decision } from '../../../model/decision.ts';
import { LIMITS } from '../../../model/limits.ts';
import { questionsOf, type RequestContent } from '../../../model/request.ts';
import type { Reply } from './envelope.ts';

const Fields = z.record(z.string(), z.unknown());

const Approval = z.union([
  z.object({
    decision: z.union([
      z.literal(['accept', 'acceptForSession']),
      z.object({ acceptWithExecpolicyAmendment: Fields }),
      z.object({
        applyNetworkPolicyAmendment: z.object({
          network_policy_amendment: z.object({ action: z.literal('allow') }),
        }),
      }),
    ]),
  }),
  z.object({ permissions: Fields.refine((granted) => Object.values(granted).some(Boolean)) }),
  z.object({ action: z.literal('accept') }),
]);

const Answers = z.record(
  z.string(),
  z.object({ answers: z.array(z.string()) }).transform(({ answers }) => answers),
);
/** The values given, by the id of their question. */
const Given = z.union([
  z.object({ answers: Answers }).transform(({ answers }): Record<string, unknown> => answers),
  z.object({ action: z.literal('accept'), content: Fields }).transform(({ content }) => content),
]);

/** Codex takes an error, and whatever it cannot read, for a refusal. */
export function decisionIn({ result }: Reply, content: RequestContent): Decision {
  const { data: given = {} } = Given.safeParse(result);
  if (Object.keys(given).length === 0 || content.kind === 'tool')
    return { type: Approval.safeParse(result).success ? 'approve' : 'deny' };

  const questions = questionsOf(content);
  if (questions.some(({ secret }) => secret)) return { type: 'answer', answers: [] };
  const answers = questions.map(({ id }) =>
    [given[id] ?? []].flat().map((value) => String(value).slice(0, LIMITS.messageLength)),
  );
  return { type: 'answer', answers };
}
