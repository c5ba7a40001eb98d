import { type Command, Option } from 'commander';
import type { Source } from '../../api/source.ts';
import { reviewJson, sessionJson } from '../../client/json.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { describeReview, type ReviewTarget } from '../../model/review.ts';
import type { ReviewWishes } from '../../model/review-rounds.ts';
import { describeRounds, listFindings } from '../../model/review-wording.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { define, parseCount, printing, untilStarted, withSession } from '../core/command.ts';
import { EXIT, type Printout, warn } from '../core/output.ts';

interface Flags extends Partial<ReviewWishes> {
  base?: string;
  commit?: string;
}

const EXIT_CODES = { passed: EXIT.done, 'findings-left': EXIT.needsPerson, 'could-not-review': EXIT.failed };

export function addReview(program: Command): void {
  define(program, {
    usage: 'review <session>',
    summary: 'have it review its changes in a read-only turn, or have another agent review them',
    example: 'reeve review fix-login --agent claude --fix',
  })
    .addOption(new Option('--base <branch>', 'all that differs from this branch').conflicts('commit'))
    .option('--commit <commit>', 'this one commit')
    .option(
      '--agent <agent>',
      'this agent or profile reviews; exits 0 if it passed, 3 with findings, 1 if it could not',
    )
    .option('--fix', 'the findings go to the session, and it is reviewed again')
    .option(
      '--rounds <count>',
      'with --fix, at most this many reviews (default: 3)',
      parseCount(LIMITS.reviewRounds),
    )
    .action(printing(review));
}

function review(name: string, { base, commit, agent, fix, rounds }: Flags): Promise<Printout> {
  let target: ReviewTarget | undefined;
  if (base !== undefined) target = { type: 'branch', base };
  if (commit !== undefined) target = { type: 'commit', commit };
  if (agent !== undefined) return reviewByAnother(name, { agent, fix, rounds }, target);
  if (fix || rounds) throw new Problem('usage', '--fix and --rounds need a reviewer. Name one with --agent.');
  return reviewByItself(name, target ?? { type: 'uncommitted' });
}

function reviewByItself(name: string, target: ReviewTarget): Promise<Printout> {
  return withSession(name, async (source, { session: { id } }) => {
    await source.call('session/review', { session: id, target });
    const session = await untilStarted(source, id);
    return { json: sessionJson(session), text: `Queued for ${session.name}: ${describeReview(target)}.` };
  });
}

function reviewByAnother(name: string, wishes: ReviewWishes, target?: ReviewTarget): Promise<Printout> {
  return withSession(name, async (source, { session: { id } }) => {
    await source.call('review/start', { session: id, wishes, target });
    const stopTelling = tellProgress(source, id);
    const rounds = await source.call('review/wait', { session: id }).finally(stopTelling);
    const outcome = rounds.outcome ?? 'could-not-review';
    const summary = `${cleanLine(describeRounds(rounds))}${rounds.reason ? '' : '.'}`;
    return {
      json: { session: id, ...reviewJson(rounds) },
      text: outcome === 'findings-left' ? `${summary}\n${listFindings(rounds.findings)}` : summary,
      exitCode: EXIT_CODES[outcome],
    };
  });
}

/** Each round, and each request that holds it up, once. It goes to standard error. */
function tellProgress(source: Source, id: string): () => void {
  let told = '';
  function tell(): void {
    const record = source.state.overview?.records.find(({ session }) => session.id === id);
    const rounds = record?.session.reviewRounds;
    if (!rounds || rounds.phase === 'ended') return;
    const news =
      record.requests.length > 0 ? 'It waits for you: `reeve inbox` has its request' : describeRounds(rounds);
    if (news !== told) warn(`${cleanLine(news)}.`);
    told = news;
  }
  tell();
  return source.subscribe(tell);
}
