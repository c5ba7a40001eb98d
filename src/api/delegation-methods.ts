/** What an agent's tools for delegating call. These are the only changes that an agent may ask for. */
import { z } from 'zod';
import { Child, ChildWishes, Instruction } from '../model/delegation.ts';
import { changes, type MethodDefinition, Nothing, OfSession, reads } from './method.ts';

/** The parent, and the proof that its tools' server alone was given. Nothing else that a caller says of itself counts. */
const Proven = OfSession.extend({ proof: z.string().max(200) });
const OfChild = Proven.extend({ child: z.string().max(200) });

function changesByProof<P, R>(params: P, result: R): MethodDefinition<P, R> {
  return { ...changes(params, result), callers: 'anyone' };
}

export const DELEGATION_METHODS = {
  /** Answers at once. The result comes to the parent as a message. */
  'child/start': changesByProof(Proven.extend(ChildWishes.shape), Child),
  /** One that has ended goes on with it, and reports again. */
  'child/send': changesByProof(OfChild.extend({ text: Instruction }), Nothing),
  'child/list': reads(
    Proven,
    z.object({
      children: z.array(Child),
      /** How many may work at once, and how many more it may delegate in all. */
      parallel: z.number(),
      left: z.number(),
      /** The agents and profiles that it can name. */
      agents: z.array(z.string()),
    }),
  ),
  'child/cancel': changesByProof(OfChild, Nothing),
};
