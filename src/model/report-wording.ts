/** How a report is put into words, on every screen. Each text is to be shown as one line, and is not yet cleaned. */
import { describeFew, formatClock, formatCostOf, formatTotal, plural, shortCommit } from './format.ts';
import { NotLanded, type Report } from './report.ts';
import { describeFinding, describeRounds } from './review-wording.ts';

const MOST_DETAILS = 5;
const MOST_DENIALS = 10;

export interface ReportEntry {
  /** Null where it is about no session, or about several. */
  session: string | null;
  name: string;
  text: string;
  details: string[];
  tone: 'good' | 'bad' | 'attention' | 'quiet';
  /** It quotes a request, whose hidden characters are to be revealed rather than dropped. */
  quotesRequest?: boolean;
}

export interface ReportSection {
  title: string;
  entries: ReportEntry[];
}

/** As in `Since 21:30: 9 landed, 3 not landed, 2 denied. 14M tokens, $12.40`. */
export function reportHeadline({ since, until, landed, notLanded, denied, spent }: Report): string {
  const denials = denied.reduce((sum, { count }) => sum + count, 0);
  const counts = [
    `${landed.length || 'nothing'} landed`,
    notLanded.length > 0 && `${notLanded.length} not landed`,
    denials > 0 && `${denials} denied`,
  ];
  const cost = [`${formatTotal(spent.tokens)} tokens`, formatCostOf(spent)].filter(Boolean).join(', ');
  return `Since ${formatClock(since, until)}: ${counts.filter(Boolean).join(', ')}. ${cost}`;
}

/** Only those that have something to say. */
export function reportSections(report: Report): ReportSection[] {
  const { landed, notLanded, denied, reviews, spent, missing = [] } = report;
  const unpriced = spent.partialCost?.unpricedTokens;
  const leftOut = [
    ...missing.map(({ host, reason }) => note(host, reason, 'attention')),
    ...(unpriced
      ? [note('cost', `No cost is known for ${formatTotal({ input: unpriced, output: 0 })} of the tokens.`)]
      : []),
  ];
  return [
    { title: 'Landed', entries: landed.map(landedEntry) },
    { title: 'Not landed', entries: notLandedEntries(notLanded) },
    { title: 'Denied', entries: deniedEntries(denied) },
    { title: 'Reviews', entries: reviews.map(reviewEntry) },
    { title: 'Left out', entries: leftOut },
  ].filter(({ entries }) => entries.length > 0);
}

function note(name: string, text: string, tone: ReportEntry['tone'] = 'quiet'): ReportEntry {
  return { session: null, name, text, details: [], tone };
}

function firstFew(details: string[]): string[] {
  const more = details.length - MOST_DETAILS;
  return more > 1 ? [...details.slice(0, MOST_DETAILS), `and ${more} more`] : details;
}

function landedEntry(landing: Report['landed'][number]): ReportEntry {
  const { session, name, target, commit, commits, checks, pullRequest } = landing;
  const proof =
    checks.length > 0 ? `passed ${checks.join('; ')}` : pullRequest ? `by ${pullRequest}` : 'untested';
  return {
    session,
    name,
    text: `on ${target} as ${shortCommit(commit)}, ${proof}`,
    details: firstFew(commits.map((each) => `${shortCommit(each.commit)} ${each.subject}`)),
    tone: 'good',
  };
}

const STATES: Record<NotLanded['state'], [string, ReportEntry['tone']]> = {
  'needs-you': ['needs you', 'attention'],
  failed: ['failed', 'bad'],
  skipped: ['skipped', 'bad'],
  cancelled: ['cancelled', 'quiet'],
  done: ['done', 'good'],
  working: ['at work', 'quiet'],
  waiting: ['waits', 'quiet'],
};

/** The most pressing first. Many in one state for one reason, as in a long backlog, take one line. */
function notLandedEntries(all: NotLanded[]): ReportEntry[] {
  return NotLanded.shape.state.options.flatMap((state): ReportEntry | ReportEntry[] => {
    const [word, tone] = STATES[state];
    const own = all.filter((entry) => entry.state === state);
    if (own.length > MOST_DETAILS && own.every(({ session }) => session === null))
      return note(plural(own.length, 'task'), `${state}: ${describeFew(own.map(({ name }) => name))}`, tone);
    return own.map(({ session, name, reason }) => ({
      session,
      name,
      text: `${word}: ${reason}`,
      details: [],
      tone,
    }));
  });
}

function deniedEntries(denied: Report['denied']): ReportEntry[] {
  const entries = denied.slice(0, MOST_DENIALS).map(
    ({ session, name, summary, by, count }): ReportEntry => ({
      session,
      name,
      text: `${summary} (${count > 1 ? `${count} times, ` : ''}by ${by})`,
      details: [],
      tone: 'attention',
      quotesRequest: true,
    }),
  );
  const more = denied.length - entries.length;
  return more > 0
    ? [...entries, note(`${more} more`, '`reeve ledger --decision denied` lists them.')]
    : entries;
}

function reviewEntry({ session, name, rounds, isStale }: Report['reviews'][number]): ReportEntry {
  const { outcome, findings, handedOver = [] } = rounds;
  const details = [
    ...findings.map(describeFinding),
    ...handedOver.map((finding) => `earlier: ${describeFinding(finding)}`),
  ];
  return {
    session,
    name,
    text: `${describeRounds(rounds)}${isStale ? ' (it has worked since)' : ''}`,
    details: firstFew(details),
    tone: outcome === null ? 'quiet' : outcome === 'passed' ? 'good' : 'bad',
  };
}
