/** `reeve land --dry-run`. It runs no check. */
import { describeFew, plural } from '../../../model/format.ts';
import type { LandPreview, LandWishes } from '../../../model/landing.ts';
import { describeConflict, describeUnpublished, NO_REMOTE } from '../../../model/landing-wording.ts';
import { EXIT } from '../../core/output.ts';
import type { Target } from '../../core/several.ts';
import { type Report, refusalOf, reportOf } from './report.ts';

export async function forecast({ source, record: { session } }: Target, wishes: LandWishes): Promise<Report> {
  try {
    const { into, checks } = wishes;
    const preview = await source.call('land/preview', { session: session.id, into, checks });
    const { target, commits, uncommitted, conflicts, obstacle, unverified } = preview;
    const more = { preview };
    const stopped = (outcome: Parameters<typeof reportOf>[1]['outcome'], reason: string) => ({
      ...reportOf(session, { outcome, commit: null, reason, conflicts }),
      more,
    });
    if (unverified && !wishes.unverified) return stopped('unverified', unverified);
    if (conflicts.length > 0) return stopped('conflict', describeConflict(target, conflicts));
    if (obstacle) return stopped('refused', obstacle);
    if (commits + uncommitted.length === 0)
      return stopped('nothing-to-land', `${target} has all of its work already.`);
    if ((wishes.pullRequest ?? preview.defaults.pullRequest) && !preview.remote)
      return stopped('refused', NO_REMOTE);
    const reason = describePlan(preview, wishes);
    return { session, outcome: 'ready', commit: null, reason, exitCode: EXIT.done, more };
  } catch (error) {
    return refusalOf(session, error);
  }
}

function describePlan(
  { target, commits, uncommitted, checks, defaults, unpublished }: LandPreview,
  wishes: LandWishes,
): string {
  const work = `${plural(commits, 'commit')} and ${plural(uncommitted.length, 'uncommitted file')}`;
  const isPushed = wishes.pullRequest ?? defaults.pullRequest;
  const way = isPushed ? `go into a pull request for ${target}` : `land on ${target}`;
  const commands = checks.map(({ command }) => `\`${command}\``);
  const plan = `${work} would ${way}, ${commands.length > 0 ? `after passing ${describeFew(commands)}` : 'untested'}.`;
  return [plan, isPushed && describeUnpublished(target, unpublished)].filter(Boolean).join(' ');
}
