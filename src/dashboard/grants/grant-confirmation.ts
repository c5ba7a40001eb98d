/** The last step before a grant is made: all of it, its consequences, and the requests that it decides. */

import { formatSpan, plural } from '../../model/format.ts';
import { consequencesOf, type GrantDraft } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import type { Request } from '../../model/request.ts';
import { cleanLine, reveal, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap, wrapExact } from '../../terminal/wrap.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { openRequests, requestKey, shortSummary } from '../inbox/inbox.ts';
import { recordedLines } from '../inbox/request-lines.ts';
import { onMachine, pathThere, stateOf } from '../machines/machines.ts';
import { gapOf, type TextBody } from '../widgets/body.ts';
import { confirmationBody, contentToConfirm, warningLines } from '../widgets/confirmation.ts';
import { hangText, labelled } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { type GrantForm, trialOf } from './grant-form.ts';
import { coverText } from './wording.ts';

export function grantConfirmationBody(
  scene: Scene,
  { form, confirming, scroll }: FocusOn<'grant-form'>,
): TextBody | null {
  const title = form.isSubmitting ? 'Granting…' : 'Make this grant?';
  return (
    confirming &&
    confirmationBody(scene, title, scroll, (width) => confirmationLines(scene, form, confirming, width))
  );
}

export function grantShown(scene: Scene, { form, confirming }: FocusOn<'grant-form'>): string | null {
  return confirming && contentToConfirm(scene, [confirming, othersCovered(scene, form).map(requestKey)]);
}

/** The waiting requests that it covers, besides the one that it was made from. */
function othersCovered(scene: Scene, form: GrantForm): Request[] {
  return openRequests(scene).filter(({ id }) => id !== form.request.id && coveredIds(form)?.includes(id));
}

/** Null until the supervisor has tried the grant. */
function coveredIds(form: GrantForm): string[] | null {
  const trial = trialOf(form);
  return trial === null || typeof trial === 'string' ? null : trial.waiting;
}

function otherLines(scene: Scene, request: Request, width: number): Line[] {
  const { name = '', cwd = '' } = recordOf(scene, request.session)?.session ?? {};
  const text = `${cleanLine(name)}: ${revealLine(shortSummary(request, cwd))}`;
  return hangText(span('+ ', theme.attention), [span(text)], width, wrapExact);
}

function confirmationLines(scene: Scene, form: GrantForm, draft: GrantDraft, width: number): Line[] {
  const { request, dir } = form;
  const { deny, cover, session, repo, always, forMs = 0, uses, pins = [] } = draft;
  const gap = gapOf(scene);
  const place =
    repo === undefined
      ? pathThere(scene, request.session, dir)
      : `the repository ${pathThere(scene, request.session, recordOf(scene, request.session)?.session.repo ?? dir)}, with its worktrees`;
  const scope = session
    ? `the session ${recordOf(scene, session)?.session.name ?? ''}`
    : `all sessions in ${place}${deny && !repo ? ' and below' : ''}${onMachine(scene, request.session)}`;
  const isPaused = !deny && stateOf(scene, hostOf(request.session)).paused;
  const warnings = [
    ...consequencesOf(draft),
    ...(isPaused ? ['Grants are paused, so it allows nothing until that ends.'] : []),
  ];
  const isWaiting = openRequests(scene).some((open) => requestKey(open) === requestKey(request));
  const effect = `${isPaused ? 'After the pause it' : 'It'} also ${deny ? 'denies' : 'approves'} the waiting requests that it covers.`;
  const others = othersCovered(scene, form);
  return [
    ...gap,
    ...hangText(
      span(deny ? 'deny  ' : 'allow ', theme.quiet),
      [span(reveal(coverText(cover)), theme.strong)],
      width,
      wrapExact,
    ),
    ...labelled('in   ', scope, width),
    ...labelled(
      'for  ',
      always
        ? 'always, until you revoke it'
        : `${formatSpan(forMs)}${uses === undefined ? '' : `, ${plural(uses, 'use')}`}`,
      width,
    ),
    ...labelled(
      'pins ',
      pins.length > 0
        ? `${pins.join(', ')}: ${repo ? 'it holds only where they are unchanged' : 'a change ends it'}`
        : null,
      width,
    ),
    ...gap,
    ...warningLines(warnings, width),
    ...gap,
    ...wrap([span(isWaiting ? `${effect} You were asked:` : effect, theme.quiet)], width),
    ...(isWaiting ? recordedLines(scene, request, width) : []),
    ...(isWaiting && coveredIds(form)?.includes(request.id) === false
      ? wrap([span('It does not cover that request, which stays open.', theme.attention)], width)
      : []),
    ...(others.length > 0
      ? [
          ...gap,
          ...wrap(
            [span(`It covers ${plural(others.length, 'other waiting request')}:`, theme.attention)],
            width,
          ),
        ]
      : []),
    ...others.flatMap((other) => otherLines(scene, other, width)),
  ];
}
