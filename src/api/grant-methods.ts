import { z } from 'zod';
import { Decision, LedgerRow } from '../model/decision.ts';
import { Cover, FileVersion, Grant, GrantDraft, GrantOffer, GrantSuggestion } from '../model/grant.ts';
import { ItemStatus } from '../model/item.ts';
import { Id, Time } from '../model/marks.ts';
import { Request, RequestContent } from '../model/request.ts';
import { changes, continuesWork, Nothing, reads } from './method.ts';
import { ignorable } from './vocabulary.ts';

export const GRANT_METHODS = {
  /** A new grant also decides the requests that are waiting. A standing one that was added before is returned. */
  'grant/add': changes(GrantDraft, Grant),
  /** All of a file's grants or none. An entry that was loaded before is not renewed. */
  'grant/load': changes(
    z.object({
      file: z.string(),
      drafts: z.array(GrantDraft),
      /** What the person has had read. Without it, a followed file that has changed is refused. */
      version: ignorable(FileVersion),
      /** Begins or ends following that file. Left out, it stays as it is. */
      follow: z.boolean().optional(),
    }),
    z.array(Grant),
  ),
  /** As in the overview, but with the pins checked just now. */
  'grant/list': reads(Nothing, z.array(Grant)),
  'grant/revoke': changes(z.object({ grant: Id }), Nothing),
  /** Suspends all allow grants and goals, or ends that. It outlasts the supervisor. */
  'grant/pause': changes(z.object({ paused: z.boolean() }), Nothing),
  /** The narrowest grant that covers an open request, with pins. Refuses if none can. */
  'grant/propose': reads(z.object({ request: Id }), GrantDraft),
  /** The standing grants that `grant/always` would make for an open request, or why there are none. */
  'grant/offer': reads(z.object({ request: Id }), GrantOffer),
  /**
   * Approves a request as the person, and makes the grants of its offer, which decide the requests that are waiting.
   * `digest` and `covers` are those that were shown: if either has changed, or past `notAfter`, it does nothing.
   */
  'grant/always': continuesWork(
    z.object({ request: Id, digest: z.string(), covers: z.array(Cover), notAfter: Time.optional() }),
    z.array(Grant),
  ),
  /** Those that would have saved most come first. Without `repo`, for every repository. */
  'grant/suggest': reads(z.object({ repo: z.string().optional() }), z.array(GrantSuggestion)),
  /**
   * How many past requests it would have covered, the latest of them, and the ids of the open requests that it
   * covers. Needs no expiry or uses.
   */
  'grant/try': reads(
    GrantDraft,
    z.object({
      tried: z.number(),
      covered: z.number(),
      latest: z.array(LedgerRow),
      waiting: z.array(Id),
    }),
  ),

  /** Puts a request of someone else's conversation to the grants. A decision is on record before it is returned. */
  'proxy/offer': changes(
    z.object({
      conversation: z.string(),
      cwd: z.string(),
      /** The variables that name the agent's home, whose files no grant covers. */
      environment: z.record(z.string(), z.string()),
      /** Unique in the conversation. The same key and content get the same decision again, at no further use. */
      key: z.string(),
      item: z.string().optional(),
      content: RequestContent,
    }),
    z.object({ request: Request, decision: Decision.nullable(), mayPick: z.boolean().optional() }),
  ),
  /** Has `agent` pick the answers to an offered request that `mayPick`. A decision is on record before it is returned. */
  'proxy/pick': changes(
    z.object({
      request: Request,
      cwd: z.string(),
      environment: z.record(z.string(), z.string()),
      agent: z.string(),
      objective: z.string().optional(),
    }),
    z.object({ decision: Decision.nullable(), whyNot: z.string().optional() }),
  ),
  /** Records what became of an offered request that no grant decided. Null means that it was withdrawn. */
  'proxy/record': changes(
    z.object({ request: Request, cwd: z.string(), decision: Decision.nullable() }),
    Nothing,
  ),
  'proxy/outcome': changes(
    z.object({ conversation: z.string(), item: z.string(), status: ItemStatus }),
    Nothing,
  ),
};
