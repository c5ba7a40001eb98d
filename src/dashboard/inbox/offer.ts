/** The standing grant that the supervisor offers for the focused request, and how the bar words it. */

import { plural } from '../../model/format.ts';
import { type Cover, describeCover, type GrantOffer } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import type { Request } from '../../model/request.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { call } from '../core/change.ts';
import { type Errand, soon } from '../core/errand.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { isConnected, onMachine, pathThere, stateOf } from '../machines/machines.ts';
import { READABLE_WIDTH } from '../widgets/confirmation.ts';
import { hangText } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { focusedGroup } from './groups.ts';
import { focusedRequest, openRequests, requestKey } from './inbox.ts';

declare module '../core/view.ts' {
  interface View {
    /** For the request with this `requestKey`. A text says why the supervisor could not be asked. */
    grantOffer: { request: string; answer: GrantOffer | string } | null;
  }
}

const OFFERED_KINDS: Request['kind'][] = ['command', 'tool', 'domain'];
const ROOMY_WIDTH = 60;

/** The focused request, if it is one for which there may be an offer. */
export function offerableRequest(scene: Scene): Request | undefined {
  const { focus } = scene.view;
  const request = focus.type === 'approval' && !focus.writing ? focusedRequest(scene) : undefined;
  return request && OFFERED_KINDS.includes(request.kind) && !request.danger ? request : undefined;
}

/** Asks again whenever the answer may have changed. */
export function askForOffer(scene: Scene): Errand | null {
  const request = offerableRequest(scene);
  if (!request || !isConnected(scene)) return null;
  const key = requestKey(request);
  const { grants = [], paused } = scene.source.overview ?? {};
  const inForce = grants.filter(({ ended }) => !ended).map(({ id }) => id);
  const keep = (later: Scene, answer: GrantOffer | string) => {
    const focused = focusedRequest(later);
    return focused && requestKey(focused) === key ? { grantOffer: { request: key, answer } } : {};
  };
  return soon(
    JSON.stringify([key, openRequests(scene).map(requestKey), inForce, paused]),
    call(
      'grant/offer',
      { request: request.id },
      // The person did not ask, so a failure is told only if they press the key.
      { done: keep, failed: (later, reason) => ({ ...keep(later, reason), notice: later.view.notice }) },
    ),
  );
}

/** Null until the supervisor has answered. */
export function offerOf(scene: Scene): GrantOffer | string | null {
  const request = offerableRequest(scene);
  const { grantOffer } = scene.view;
  return request && grantOffer?.request === requestKey(request) ? grantOffer.answer : null;
}

export function alsoAnswered(scene: Scene, { waiting }: GrantOffer): Request[] {
  return openRequests(scene).filter(({ id }) => waiting.includes(id));
}

/** Kept free from the moment that the request has the focus, so that the offer moves nothing when it comes. */
export function offerRows(scene: Scene, width: number): number {
  const request = offerableRequest(scene);
  if (!request || keyOf(scene, 'approval.always') === '') return 0;
  const { reach } = stateOf(scene, hostOf(request.id));
  if (reach.status === 'connected' && reach.age === 'older') return 0;
  return width >= ROOMY_WIDTH ? 2 : 4;
}

export function coversText(covers: Cover[]): string {
  // An ASCII terminal would show the mark of a prefix as an escape.
  const more = revealLine('…') === '…' ? '…' : '...';
  const texts = covers.map((cover) =>
    cover.type === 'prefix' ? describeCover(cover).replaceAll('…', more) : describeCover(cover),
  );
  return revealLine(texts.join(', '));
}

export function whyNoOffer({ whyNot }: GrantOffer): string {
  return `No standing grant is offered${whyNot ? `, as ${revealLine(whyNot)}` : ''}.`;
}

/** It stands in the rows that were kept for the offer. */
export function noOfferLines(scene: Scene, width: number): Line[] {
  const offer = offerOf(scene);
  if (!offer || typeof offer === 'string' || offer.covers.length > 0 || width < READABLE_WIDTH) return [];
  return hangText(span('? ', theme.quiet), [span(whyNoOffer(offer), theme.quiet)], width);
}

export function offerLines(scene: Scene, width: number): Line[] {
  const request = offerableRequest(scene);
  const offer = offerOf(scene);
  const key = keyOf(scene, 'approval.always');
  if (!request || !offer || typeof offer === 'string' || key === '' || width < READABLE_WIDTH) return [];
  if (offer.covers.length === 0) return [];
  const where = revealLine(pathThere(scene, request.session, offer.repo)) + onMachine(scene, request.session);
  const group: Request[] = focusedGroup(scene) ?? [];
  const answered = alsoAnswered(scene, offer);
  const waiting = answered.filter((other) => !group.includes(other)).length;
  const shown = 1 + answered.length - waiting;
  const hasSandbox = request.kind === 'command' && request.sandbox !== undefined;
  const facts = [
    hasSandbox && 'outside the sandbox too',
    offer.approvedBefore > 0
      ? `approved ${plural(offer.approvedBefore, 'time')} before`
      : 'not approved before',
    group.length > 1 && `answers ${shown === group.length ? 'all' : `${shown} of`} ${group.length}`,
    waiting > 0 && `also answers ${plural(waiting, 'waiting request')}`,
  ];
  const text = [
    span(`always, for every agent in ${where}: `),
    span(coversText(offer.covers), theme.strong),
    span(`\n${facts.filter(Boolean).join(' · ')}`, theme.quiet),
  ];
  return hangText(span(`${key} `, theme.person), text, width);
}
