/** How rounds of review are put into words, on every screen. Nothing here is cleaned yet. */
import { plural } from './format.ts';
import { type Finding, mostRoundsOf, type ReviewRounds } from './review-rounds.ts';

export function describeFinding({ file, line, text }: Finding): string {
  return file ? `${file}${line === null ? '' : `:${line}`}: ${text}` : text;
}

/** One item of a list for each, however many lines it has. */
export function listFindings(findings: Finding[]): string {
  return findings.map((finding) => `- ${describeFinding(finding).replaceAll('\n', '\n  ')}`).join('\n');
}

export function describeRounds({ wishes, round, phase, outcome, findings, reason }: ReviewRounds): string {
  const { agent } = wishes;
  const count = plural(findings.length, 'finding');
  const most = mostRoundsOf(wishes);
  if (phase === 'reviewing')
    return `${agent} reviews its work${most > 1 ? `, round ${round} of ${most}` : ''}`;
  if (phase === 'fixing') return `Mending ${count} of ${agent}`;
  const after = round > 1 ? ` after ${round} rounds` : '';
  if (outcome === 'passed') return `Passed the review by ${agent}${after}`;
  if (outcome === 'could-not-review') return `${agent} could not review it: ${reason}`;
  return `The review by ${agent} left ${count}${after}${reason ? `: ${reason}` : ''}`;
}
