/** What would land, and how it is tested. What could change the person's mind comes first. */

import { isWorkUnfinished } from '../../model/busy.ts';
import { plural } from '../../model/format.ts';
import type { LandCheck, LandPreview } from '../../model/landing.ts';
import { describeUnpublished } from '../../model/landing-wording.ts';
import { cleanLine, reveal, revealLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { wrap, wrapExact } from '../../terminal/wrap.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { ActionId } from '../core/view.ts';
import { gapOf, type TextBody } from '../widgets/body.ts';
import { confirmationBody, contentToConfirm, warningLines } from '../widgets/confirmation.ts';
import { blank, indent } from '../widgets/indent.ts';
import { packed } from '../widgets/packed.ts';
import { theme } from '../widgets/theme.ts';
import { commentsOf } from '../work/comments.ts';
import { workCounts } from '../work/summary.ts';
import {
  type Candidate,
  candidatesOf,
  conflictWith,
  isForSeveral,
  isOn,
  type LandingFocus,
  SWITCHES,
  type Switch,
} from './landing-view.ts';
import { evidenceOf } from './status.ts';
import { describeStop, stoppedLanding } from './summary.ts';

const LISTED_FILES = 200;
const SHOWN_MESSAGE_LENGTH = 4000;

const SOURCES: Record<LandCheck['from'], string> = { call: 'typed', repository: 'config', goal: 'goal' };

export const SWITCH_WORDS: Record<Switch, [id: ActionId, label: string]> = {
  squash: ['land.squash', 'squash'],
  pullRequest: ['land.pull-request', 'pull request'],
  handBack: ['land.hand-back', 'hand back'],
  keep: ['land.keep', 'keep'],
};

export function landingBody(scene: Scene, focus: LandingFocus): TextBody {
  return confirmationBody(scene, titleOf(scene, focus), focus.scroll, (width) => rowsOf(scene, focus, width));
}

export function landingShown(scene: Scene, focus: LandingFocus): string | null {
  if (!focus.previews || focus.writing) return null;
  const content = candidatesOf(scene, focus).map(({ preview, wishes, obstacle }) => [
    preview,
    wishes,
    obstacle,
  ]);
  return contentToConfirm(scene, content);
}

function titleOf(scene: Scene, focus: LandingFocus): string {
  const candidates = candidatesOf(scene, focus);
  if (isForSeveral(focus)) {
    const count = focus.previews
      ? candidates.filter(({ obstacle }) => !obstacle).length
      : focus.sessions.length;
    return `Land ${plural(count, 'session')}?`;
  }
  const session = recordOf(scene, focus.session)?.session;
  const target = candidates[0]?.preview?.target ?? focus.wishes.into ?? session?.worktree?.target;
  return `Land ${cleanLine(session?.name ?? '')}${target ? ` on ${revealLine(target)}` : ''}?`;
}

function said(text: string, width: number, style?: Style): Line[] {
  return wrap([span(cleanLine(text), style)], width);
}

function listed(lines: Line[], width: number): Line[] {
  return indent(blank(2), width, (room) => lines.flatMap((line) => wrapExact(line, room)));
}

function fileRows(paths: string[], width: number): Line[] {
  const more = paths.length > LISTED_FILES ? [`and ${paths.length - LISTED_FILES} more`] : [];
  const texts = [...paths.slice(0, LISTED_FILES).map(revealLine), ...more];
  return listed(
    texts.map((text) => [span(text)]),
    width,
  );
}

function rowsOf(scene: Scene, focus: LandingFocus, width: number): Line[] {
  if (focus.isSubmitting) return said('Joining the queue…', width, theme.quiet);
  const refusal = focus.refusal ? said(focus.refusal, width, theme.bad) : [];
  if (!focus.previews) return [...refusal, ...said('Finding out what would happen…', width, theme.quiet)];
  const candidates = candidatesOf(scene, focus);
  const parts = isForSeveral(focus)
    ? [switchRows(scene, focus, width), ...candidates.map((each) => oneOfSeveral(scene, each, width))]
    : candidates.flatMap((candidate) => alone(scene, focus, candidate, width));
  return [refusal, ...parts].flatMap((rows) => (rows.length > 0 ? [...gapOf(scene), ...rows] : []));
}

function alone(scene: Scene, focus: LandingFocus, candidate: Candidate, width: number): Line[][] {
  const { session, preview, wishes, obstacle } = candidate;
  if (!preview) return [said(obstacle ?? '', width, theme.bad)];
  const stop = stoppedLanding(session)?.result;
  const message = reveal((wishes.message ?? preview.message).slice(0, SHOWN_MESSAGE_LENGTH));
  const isStillOpen = !wishes.message && isWorkUnfinished({ session });
  // The session's list lags behind what the person has changed by hand.
  const files = [...new Set([...(session.work?.files ?? []), ...preview.uncommitted])];
  return [
    [
      ...warningLines(warningsOf(scene, candidate, preview), width),
      ...said(forecast(candidate, preview), width),
    ],
    checkRows(scene, preview, width),
    switchRows(scene, focus, width),
    stop
      ? [
          ...said(`Last time: ${describeStop(stop)}`, width, theme.bad),
          ...listed(
            evidenceOf(stop).map((text) => [span(text, theme.quiet)]),
            width,
          ),
        ]
      : [],
    [
      ...said(
        withAdvice(scene, isStillOpen ? 'Message, so far' : 'Message', 'land.message', 'edits it'),
        width,
        theme.quiet,
      ),
      ...indent(blank(2), width, (room) => wrap([span(message)], room)),
    ],
    [
      [
        span(plural(files.length, 'file'), theme.quiet),
        ...workCounts(session).flatMap((count) => [span(' '), count]),
      ],
      ...fileRows(files, width),
    ],
  ];
}

function oneOfSeveral(scene: Scene, candidate: Candidate, width: number): Line[] {
  const { session, preview, wishes, obstacle } = candidate;
  const name = span(cleanLine(session.name), theme.strong);
  if (!preview || obstacle)
    return wrap([name, span(` is left out: ${cleanLine(obstacle ?? '')}`, theme.attention)], width);
  const [subject = ''] = (wishes.message ?? preview.message).split('\n');
  return [
    ...wrap([name, span(`  ${revealLine(subject)}`, theme.quiet)], width),
    ...indent(blank(2), width, (room) => [
      ...warningLines(warningsOf(scene, candidate, preview), room),
      ...said(whatLands(candidate, preview), room),
      ...checkRows(scene, preview, room),
    ]),
  ];
}

function warningsOf(scene: Scene, { session, wishes, obstacle }: Candidate, preview: LandPreview): string[] {
  const { unverified, conflicts } = preview;
  const unsent = commentsOf(scene.view, session.id).length;
  const conflict = conflictWith(preview).replace(/\.$/, '');
  const doubt = unverified?.replace(/\.$/, '');
  return [
    obstacle !== unverified && obstacle !== conflictWith(preview) && obstacle,
    doubt &&
      (wishes.unverified
        ? `${doubt}. It lands all the same, on your say-so.`
        : withAdvice(scene, doubt, 'land.unverified', 'lets it land all the same')),
    conflicts.length > 0 &&
      (wishes.handBack
        ? `${conflict}. The agent resolves that first.`
        : withAdvice(scene, conflict, 'land.hand-back', 'has the agent resolve that')),
    wishes.pullRequest && describeUnpublished(preview.target, preview.unpublished),
    isWorkUnfinished({ session }) && 'It is still at work. What it has when it is done lands.',
    unsent > 0 && `You have not sent ${plural(unsent, 'comment')} on the diff.`,
  ].flatMap((text) => (text ? revealLine(text) : []));
}

function whatLands(
  { session, wishes }: Candidate,
  { commits, uncommitted, target, remote }: LandPreview,
): string {
  const count = commits + Math.min(1, uncommitted.length);
  const counted = `${plural(count, 'commit')}${wishes.squash && count > 1 ? ' as one' : ''}`;
  const work = isWorkUnfinished({ session }) ? 'its work' : counted;
  return wishes.pullRequest
    ? `Pushes ${work} to ${revealLine(remote ?? 'a remote')}, for a pull request into ${revealLine(target)}.`
    : `Puts ${work} on ${revealLine(target)}.`;
}

function forecast(candidate: Candidate, preview: LandPreview): string {
  const { keep, pullRequest } = candidate.wishes;
  const when = pullRequest ? 'Once that is merged,' : 'Then';
  const after = keep ? 'Its worktree and the session stay.' : `${when} its worktree goes and it is archived.`;
  return `${whatLands(candidate, preview)} ${after}`;
}

function checkRows(scene: Scene, { checks, sandboxed }: LandPreview, width: number): Line[] {
  if (checks.length === 0)
    return said(
      withAdvice(scene, 'Untested: it has no check', 'land.check', 'adds one'),
      width,
      theme.attention,
    );
  const where = sandboxed ? 'in a sandbox' : 'with no sandbox, with your rights';
  return [
    ...said(
      withAdvice(scene, `Only if these pass, ${where}`, 'land.check', 'adds one'),
      width,
      sandboxed ? theme.quiet : theme.attention,
    ),
    ...listed(
      checks.map(({ command, from }) => [
        span(revealLine(command), theme.code),
        span(`  ${SOURCES[from]}`, theme.quiet),
      ]),
      width,
    ),
  ];
}

function switchRows(scene: Scene, focus: LandingFocus, width: number): Line[] {
  const switches = SWITCHES.map((name): Line => {
    const [id, label] = SWITCH_WORDS[name];
    const on = isOn(scene, focus, name);
    const text = scene.spoken ? `${label} ${on ? 'on' : 'off'}` : `${on ? '☑' : '☐'} ${label}`;
    return [span(`${keyOf(scene, id)} `, theme.person), span(text, on ? theme.strong : theme.quiet)];
  });
  return packed(switches, span('   '), width);
}
