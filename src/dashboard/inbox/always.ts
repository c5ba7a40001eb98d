/** The key that approves and makes a standing grant, and the one that takes the grant back. */

import type { Grant, GrantOffer } from '../../model/grant.ts';
import { describeError } from '../../model/problem.ts';
import { type Action, type ActionGroup, type ActionResult, ANSWERING } from '../core/action.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { type AtBar, barOf, requestShown } from './bar.ts';
import { onceRead } from './decisions.ts';
import { focusAfter } from './groups.ts';
import { requestKey } from './inbox.ts';
import { alsoAnswered, coversText, offerableRequest, offerOf, whyNoOffer } from './offer.ts';

declare module '../core/view.ts' {
  interface View {
    /** What the bar granted last, until that is taken back. */
    justGranted: readonly Grant[];
  }
  interface ActionIds {
    always: 'take-back';
  }
}

/** Names the offer while all of it is on screen. */
function offerShown(scene: Scene): string | null {
  const offer = offerOf(scene);
  if (!offer || typeof offer === 'string' || !barOf(scene)?.showsOffer) return null;
  const waiting = alsoAnswered(scene, offer).map(requestKey);
  return JSON.stringify([requestShown(scene), offer.covers, offer.repo, waiting]);
}

function approveAlways(at: AtBar): ActionResult {
  const { scene, focus, bar, request } = at;
  if (request.danger) return 'A dangerous command gets no standing grant.';
  if (!offerableRequest(scene)) return 'No standing grant is offered for this.';
  const offer = offerOf(scene);
  if (offer === null) return 'What it would cover is not known yet.';
  if (typeof offer === 'string') return offer;
  if (offer.covers.length === 0) return whyNoOffer(offer);
  if (bar.showsOffer) return grant(at, offer);
  if (focus.scroll === null) return { focus: { ...focus, scroll: 0 } };
  if (bar.beyond > 0) return { focus: { ...focus, scroll: bar.above + bar.beyond } };
  return 'Enlarge the window to read it all.';
}

function grant({ scene, focus, request }: AtBar, offer: GrantOffer): Change {
  const { covers } = offer;
  const keys = [request, ...alsoAnswered(scene, offer)].map(requestKey);
  // By the time of the result, the supervisor has closed all that it will. Any other must be seen again.
  const released = ({ view }: Scene) => ({ decided: view.decided.filter((key) => !keys.includes(key)) });
  return {
    ...focusAfter(scene, focus, keys),
    decided: [...scene.view.decided, ...keys],
    justGranted: [],
    grantOffer: null,
    effect: call(
      'grant/always',
      { request: request.id, digest: request.digest, covers },
      {
        done(later, justGranted) {
          const key = keyOf(later, 'always.take-back');
          const text = `Always allowed${key && ` (${key} takes it back)`}: ${coversText(covers)}`;
          return { ...released(later), justGranted, notice: { tone: 'done', text, keepsPopup: true } };
        },
        failed: released,
      },
    ),
  };
}

export const APPROVE_ALWAYS: Action = {
  id: 'approval.always',
  keys: ['A'],
  spareKeys: ['ctrl+a'],
  title: 'Approve, and always in this repository: make the standing grant that the bar shows',
  caution: 'decision',
  shown: offerShown,
  run: onceRead(approveAlways),
};

function revoke(grants: readonly Grant[]): Effect {
  return async ({ source }) => {
    try {
      await Promise.all(grants.map(({ id }) => source.call('grant/revoke', { grant: id })));
    } catch (error) {
      return ({ view }) => ({
        ...notify('failed', `Not taken back: ${describeError(error)}`),
        justGranted: view.justGranted.length > 0 ? view.justGranted : grants,
      });
    }
    const text = `Taken back, but what ran has run. Asked again: ${coversText(grants.map(({ cover }) => cover))}`;
    return () => ({ notice: { tone: 'done', text, keepsPopup: true } });
  };
}

/** The focus leaves the bar with its last request, perhaps for the composer. So this key is no character. */
export const TAKE_BACK: ActionGroup = {
  title: 'After a standing grant',
  serves: ANSWERING,
  actions: [
    {
      id: 'always.take-back',
      keys: ['ctrl+x'],
      spareKeys: ['ctrl+q'],
      title: 'Take back the standing grant that the bar made last',
      palette: true,
      applies: ({ view }) => view.justGranted.length > 0,
      run: ({ view }) => ({ justGranted: [], effect: revoke(view.justGranted) }),
    },
  ],
};
