/** What an agent's tools for delegating call. These are the only changes that an agent may ask for. */
import { z } from 'zod';
import { Child, ChildWishes, Instruction } from '../model/delegation.ts';
import { changes, type MethodDefinition, Nothing, reads } from './method.ts';

/** The name of the tools' server among a session's MCP servers. */
export const DELEGATION_SERVER = 'reeve';
/** That server alone is given this variable, whose value is the `token` of each call. */
export const DELEGATION_TOKEN = 'REEVE_DELEGATION_TOKEN';

/** It names the parent and proves it. Whatever else the caller says of itself counts for nothing. */
const Proven = z.object({ token: z.string().max(200) });
const OfChild = Proven.extend({ child: z.string().max(200) });

function changesByToken<P, R>(params: P, result: R): MethodDefinition<P, R> {
  return { ...changes(params, result), callers: 'anyone' };
}

export const DELEGATION_METHODS = {
  /** Answers at once. The result comes to the parent as a message. */
  'child/start': changesByToken(Proven.extend(ChildWishes.shape), Child),
  /** One that has ended goes on with it, and reports again. */
  'child/send': changesByToken(OfChild.extend({ text: Instruction }), Nothing),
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
  'child/cancel': changesByToken(OfChild, Nothing),
};
