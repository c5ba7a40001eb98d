import { whyBusy } from '../../model/busy.ts';
import { plural } from '../../model/format.ts';
import type { MergePreview } from '../../model/work.ts';
import { cleanLine, reveal, revealLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { wrap, wrapExact } from '../../terminal/wrap.ts';
import { withAdvice } from '../core/lookup.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { gapOf, type TextBody } from '../widgets/body.ts';
import { confirmationBody, contentToConfirm, warningLines } from '../widgets/confirmation.ts';
import { theme } from '../widgets/theme.ts';
import { commentsOf } from './comments.ts';
import { commitMessage, conflictsOf, type LandingFocus, obstacleOf } from './landing.ts';

const LISTED_FILES = 200;
const SHOWN_MESSAGE_LENGTH = 4000;

export function landingBody(scene: Scene, focus: LandingFocus): TextBody {
  const session = recordOf(scene, focus.session)?.session;
  const name = cleanLine(session?.name ?? '');
  const target = focus.landing?.merge?.target ?? focus.into ?? session?.worktree?.target;
  const title =
    focus.intent === 'commit'
      ? `Commit the work of ${name}?`
      : `Merge ${name}${target ? ` into ${revealLine(target)}` : ''}?`;
  return confirmationBody(scene, title, focus.scroll, (width) => rowsOf(scene, focus, width));
}

export function landingShown(scene: Scene, focus: LandingFocus): string | null {
  const { landing, intent, writing } = focus;
  if (!landing || writing) return null;
  const content = [intent, landing.tree, landing.merge, commitMessage(scene.view, focus)];
  return contentToConfirm(scene, content);
}

function rowsOf(scene: Scene, focus: LandingFocus, width: number): Line[] {
  const { landing, error, refusal, isSubmitting } = focus;
  const said = (text: string, style?: Style) => wrap([span(cleanLine(text), style)], width);
  const faults = [refusal, error].flatMap((text) => (text ? said(text, theme.bad) : []));
  if (isSubmitting) return said('Git is at work…', theme.quiet);
  if (!landing) return [...faults, ...(error ? [] : said('Finding out what would happen…', theme.quiet))];

  const gap = gapOf(scene);
  const session = recordOf(scene, focus.session)?.session;
  const conflicts = conflictsOf(focus);
  const obstacle = obstacleOf(focus, landing);
  const unsent = commentsOf(scene.view, focus.session).length;
  const reminder = unsent > 0 && `You have not sent ${plural(unsent, 'comment')} on the diff.`;
  const warnings = [session && whyBusy(session), obstacle, reminder].flatMap((text) =>
    text ? cleanLine(text) : [],
  );
  const indented = (text: string) => wrapExact([span(text)], width - 2).map((row) => [span('  '), ...row]);
  const listed = (paths: string[]) => [
    ...paths.slice(0, LISTED_FILES).flatMap((path) => indented(revealLine(path))),
    ...(paths.length > LISTED_FILES ? indented(`and ${paths.length - LISTED_FILES} more`) : []),
  ];
  const conflict = `It conflicts in ${plural(conflicts.length, 'file')}, so it cannot be merged`;
  const outlook =
    conflicts.length > 0
      ? [
          ...said(withAdvice(scene, conflict, 'landing.hand-back', 'hands that to the agent'), theme.bad),
          ...listed(conflicts),
          ...said('Handing back commits its work, and begins the merge in its own worktree.', theme.quiet),
        ]
      : obstacle
        ? []
        : said(forecast(focus, landing));
  const { uncommitted } = landing;
  const commit = [
    ...gap,
    ...said(withAdvice(scene, 'Message', 'landing.message', 'edits it'), theme.quiet),
    ...indented(reveal(commitMessage(scene.view, focus).slice(0, SHOWN_MESSAGE_LENGTH))),
    ...gap,
    ...said(`${plural(uncommitted.length, 'file')} to commit`, theme.quiet),
    ...listed(uncommitted),
  ];
  return [
    ...gap,
    ...faults,
    ...warningLines(warnings, width),
    ...outlook,
    ...(uncommitted.length > 0 ? commit : []),
  ];
}

function forecast({ intent }: LandingFocus, { uncommitted, branch, merge }: MergePreview): string {
  const commit = `Commits ${plural(uncommitted.length, 'file')} on ${branch ?? 'a detached head'}`;
  if (intent === 'commit' || !merge) return `${commit}.`;
  const merges = `${plural(merge.commits + Math.min(1, uncommitted.length), 'commit')} into ${merge.target}`;
  return `${uncommitted.length > 0 ? `${commit}, then merges` : 'Merges'} ${merges}. Nothing conflicts.`;
}
