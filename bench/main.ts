// `npm run bench -- [GROUP]… [--runs N] [--minutes N]`: prints the table of docs/internals/performance.md.
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { asking } from './groups/asking.ts';
import { backlog } from './groups/backlog.ts';
import { checkpoints } from './groups/checkpoints.ts';
import { crowd } from './groups/crowd.ts';
import { deltas } from './groups/deltas.ts';
import { endurance } from './groups/endurance.ts';
import { floods } from './groups/floods.ts';
import { grants } from './groups/grants.ts';
import { history } from './groups/history.ts';
import { hosts } from './groups/hosts.ts';
import { idle } from './groups/idle.ts';
import { keys } from './groups/keys.ts';
import { landing } from './groups/landing.ts';
import { links } from './groups/links.ts';
import { requests } from './groups/requests.ts';
import { scrolling } from './groups/scrolling.ts';
import { startup } from './groups/startup.ts';
import { stored } from './groups/stored.ts';
import { streaming } from './groups/streaming.ts';
import { whole } from './groups/whole.ts';
import { type Figure, type Group, toMarkdown } from './rig/figures.ts';
import { openStage } from './rig/stage.ts';

const GROUPS: Record<string, Group> = {
  streaming,
  whole,
  requests,
  keys,
  asking,
  startup,
  links,
  floods,
  scrolling,
  grants,
  hosts,
  crowd,
  deltas,
  history,
  stored,
  checkpoints,
  landing,
  backlog,
  idle,
  endurance,
};
const ONLY_WHEN_NAMED = ['endurance'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' }, minutes: { type: 'string', default: '20' } },
});
const [runs, minutes] = [Number(values.runs), Number(values.minutes)];
const chosen = Object.entries(GROUPS).filter(([name]) =>
  positionals.length === 0 ? !ONLY_WHEN_NAMED.includes(name) : positionals.includes(name),
);

if (
  chosen.length < positionals.length ||
  ![runs, minutes].every((count) => Number.isInteger(count) && count > 0)
) {
  console.error(`Usage: npm run bench -- [${Object.keys(GROUPS).join(' | ')}]… [--runs N] [--minutes N]`);
  process.exit(2);
}

const figures: Figure[] = [];
for (const [name, group] of chosen) {
  console.error(`Measuring ${name}…`);
  const stage = await openStage();
  figures.push(...(await group(stage, runs, minutes).finally(() => stage.close())));
}

const processors = `${cpus().length} × ${cpus()[0]?.model}`;
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(toMarkdown(figures));
console.log(`\nRuns: ${runs}. Hardware: ${processors}, ${memory}. Node ${process.versions.node}.`);
