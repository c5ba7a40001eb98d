// `npm run bench -- [GROUP]… [--runs N]`: prints the table of docs/performance.md.
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { type Figure, type Group, toMarkdown } from './figures.ts';
import { floods } from './groups/floods.ts';
import { grants } from './groups/grants.ts';
import { hosts } from './groups/hosts.ts';
import { links } from './groups/links.ts';
import { requests } from './groups/requests.ts';
import { scrolling } from './groups/scrolling.ts';
import { startup } from './groups/startup.ts';
import { streaming } from './groups/streaming.ts';
import { openStage } from './rig/stage.ts';

const GROUPS: Record<string, Group> = {
  streaming,
  requests,
  startup,
  links,
  floods,
  scrolling,
  grants,
  hosts,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' } },
});
const runs = Number(values.runs);
const chosen = Object.entries(GROUPS).filter(
  ([name]) => positionals.length === 0 || positionals.includes(name),
);

if (chosen.length < positionals.length || !Number.isInteger(runs) || runs < 1) {
  console.error(`Usage: npm run bench -- [${Object.keys(GROUPS).join(' | ')}]… [--runs N]`);
  process.exit(2);
}

const figures: Figure[] = [];
for (const [name, group] of chosen) {
  console.error(`Measuring ${name}…`);
  const stage = await openStage();
  figures.push(...(await group(stage, runs).finally(() => stage.close())));
}

const processors = `${cpus().length} × ${cpus()[0]?.model}`;
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(toMarkdown(figures));
console.log(`\nRuns: ${runs}. Hardware: ${processors}, ${memory}. Node ${process.versions.node}.`);
