import { whyBusy } from '../../model/busy.ts';
import { plural } from '../../model/format.ts';
import { whyUnverified } from '../../model/goal.ts';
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
import { commitMessage, conflictsOf, type MergeFocus, obstacleOf } from './merge-view.ts';

const LISTED_FILES = 200;
const SHOWN_MESSAGE_LENGTH = 4000;
const TOO_OLD =
  'Its supervisor is an older Reeve, which cannot land, so this merges at once. `reeve daemon restart` replaces it.';

export function mergeBody(scene: Scene, focus: MergeFocus): TextBody {
  const session = recordOf(scene, focus.session)?.session;
  const name = cleanLine(session?.name ?? '');
  const target = focus.preview?.merge?.target ?? focus.into ?? session?.worktree?.target;
  const title =
    focus.intent === 'commit'
      ? `Commit the work of ${name}?`
      : `Merge ${name}${target ? ` into ${revealLine(target)}` : ''}?`;
  return confirmationBody(scene, title, focus.scroll, (width) => rowsOf(scene, focus, width));
}

export function mergeShown(scene: Scene, focus: MergeFocus): string | null {
  const { preview, intent, writing } = focus;
  if (!preview || writing) return null;
  const content = [intent, preview.tree, preview.merge, commitMessage(scene.view, focus)];
  return contentToConfirm(scene, content);
}

function rowsOf(scene: Scene, focus: MergeFocus, width: number): Line[] {
  const { preview, error, refusal, isSubmitting } = focus;
  const said = (text: string, style?: Style) => wrap([span(cleanLine(text), style)], width);
  const faults = [refusal, error].flatMap((text) => (text ? said(text, theme.bad) : []));
  if (isSubmitting) return said('Git is at work…', theme.quiet);
  if (!preview) return [...faults, ...(error ? [] : said('Finding out what would happen…', theme.quiet))];

  const gap = gapOf(scene);
  const session = recordOf(scene, focus.session)?.session;
  const conflicts = conflictsOf(focus);
  const obstacle = obstacleOf(focus, preview);
  const unsent = commentsOf(scene.view, focus.session).length;
  const reminder = unsent > 0 && `You have not sent ${plural(unsent, 'comment')} on the diff.`;
  const isMerge = focus.intent === 'merge';
  const unverified = isMerge && session && whyUnverified(session);
  const warnings = [
    focus.isStandIn && TOO_OLD,
    session && whyBusy(session),
    obstacle,
    unverified,
    reminder,
  ].flatMap((text) => (text ? cleanLine(text) : []));
  const indented = (text: string) => wrapExact([span(text)], width - 2).map((row) => [span('  '), ...row]);
  const listed = (paths: string[]) => [
    ...paths.slice(0, LISTED_FILES).flatMap((path) => indented(revealLine(path))),
    ...(paths.length > LISTED_FILES ? indented(`and ${paths.length - LISTED_FILES} more`) : []),
  ];
  const conflict = `It conflicts in ${plural(conflicts.length, 'file')}, so it cannot be merged`;
  const outlook =
    conflicts.length > 0
      ? [
          ...said(withAdvice(scene, conflict, 'merge.hand-back', 'hands that to the agent'), theme.bad),
          ...listed(conflicts),
          ...said('Handing back commits its work, and begins the merge in its own worktree.', theme.quiet),
        ]
      : obstacle
        ? []
        : said(forecast(focus, preview));
  const { uncommitted } = preview;
  const commit = [
    ...gap,
    ...said(withAdvice(scene, 'Message', 'merge.message', 'edits it'), theme.quiet),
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

function forecast({ intent }: MergeFocus, { uncommitted, branch, merge }: MergePreview): string {
  const commit = `Commits ${plural(uncommitted.length, 'file')} on ${branch ?? 'a detached head'}`;
  if (intent === 'commit' || !merge) return `${commit}.`;
  const merges = `${plural(merge.commits + Math.min(1, uncommitted.length), 'commit')} into ${merge.target}`;
  return `${uncommitted.length > 0 ? `${commit}, then merges` : 'Merges'} ${merges}. Nothing conflicts. No check runs.`;
}
