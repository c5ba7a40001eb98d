import { type Command, Option } from 'commander';
import { reviewJson } from '../../../client/json.ts';
import { parseDuration } from '../../../config/duration.ts';
import { HOUR } from '../../../model/time-units.ts';
import { define, printing } from '../../core/command.ts';
import { withAllMachines } from '../../core/machine.ts';
import type { Printout } from '../../core/output.ts';
import { reportMarkdown, reportText } from './report-text.ts';

const USUAL_MS = 12 * HOUR;

export function addReport(program: Command): void {
  define(program, {
    usage: 'report',
    summary: 'what landed, what did not and why, what was denied, what reviews found, and the cost',
    example: 'reeve report --since 2d --markdown',
  })
    .addOption(
      new Option('--since <duration>', 'within this time, up to a year')
        .argParser(parseDuration)
        .default(USUAL_MS, '12h'),
    )
    .option('--markdown', 'print it as Markdown')
    .action(printing(report));
}

function report({ since, markdown }: { since: number; markdown?: boolean }): Promise<Printout> {
  return withAllMachines(async (source) => {
    const read = await source.call('report/read', { since: Math.max(0, Date.now() - since) });
    const landed = read.landed.map((landing) => ({ ...landing, pullRequest: landing.pullRequest ?? null }));
    const reviews = read.reviews.map(({ rounds, ...review }) => ({ ...review, ...reviewJson(rounds) }));
    return {
      json: { ...read, landed, reviews, missing: read.missing ?? [] },
      text: (markdown ? reportMarkdown : reportText)(read),
    };
  });
}
