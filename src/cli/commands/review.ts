import { type Command, Option } from 'commander';
import { sessionJson } from '../../client/json.ts';
import { describeReview, type ReviewTarget } from '../../model/review.ts';
import { define, printing, untilStarted, withSession } from '../core/command.ts';
import type { Printout } from '../core/output.ts';

export function addReview(program: Command): void {
  define(program, {
    usage: 'review <session>',
    summary: 'have it review the uncommitted changes, a branch or a commit, in a read-only turn',
    example: 'reeve review fix-login --base main',
  })
    .addOption(new Option('--base <branch>', 'all that differs from this branch').conflicts('commit'))
    .option('--commit <commit>', 'this one commit')
    .action(printing(review));
}

function review(name: string, { base, commit }: { base?: string; commit?: string }): Promise<Printout> {
  let target: ReviewTarget = { type: 'uncommitted' };
  if (base !== undefined) target = { type: 'branch', base };
  if (commit !== undefined) target = { type: 'commit', commit };
  return withSession(name, async (source, { session: { id } }) => {
    await source.call('session/review', { session: id, target });
    const session = await untilStarted(source, id);
    return { json: sessionJson(session), text: `Queued for ${session.name}: ${describeReview(target)}.` };
  });
}
