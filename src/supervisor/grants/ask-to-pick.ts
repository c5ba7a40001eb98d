import { SIDE_CALL_NAMES } from '../../agents/contract.ts';
import type { Grant } from '../../model/grant.ts';
import type { Request } from '../../model/request.ts';
import { type Helper, type Payer, sideCall } from '../runtime/side-call.ts';
import { PICK_LIMIT_MS, type Picked, pickPrompt, readPick } from './policy/pick.ts';

interface Asked {
  request: Request;
  /** A grant for each question. */
  chosen: Grant[];
  objective: string | undefined;
  signal: AbortSignal;
}

/** One call for all of a request's questions, in a conversation that sees nothing of the project. */
export async function askToPick(payer: Payer, helper: Helper, asked: Asked): Promise<Picked> {
  const { request, chosen, objective, signal } = asked;
  const { scratch, newId } = payer.services;
  const text = await sideCall(payer, {
    helper,
    id: `pick-${newId()}`,
    name: SIDE_CALL_NAMES.pick,
    cwd: scratch,
    tools: 'none',
    prompt: pickPrompt(request, chosen, objective),
    limitMs: PICK_LIMIT_MS,
    signal,
  });
  return readPick(chosen, text);
}
