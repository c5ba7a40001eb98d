import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRegistry } from '../../src/agents/registry/registry.ts';
import { Capabilities } from '../../src/model/capabilities.ts';
import { ROOT } from '../rig/places.ts';

const LABELS: Record<keyof Capabilities, string> = {
  enforcement: 'Access is enforced by',
  optionalSandbox: 'Takes `--sandbox`, having none otherwise',
  autoApprovals: 'Has a reviewer for `--approvals auto`',
  steer: 'A steer joins the running turn',
  compact: 'Compacts when told to',
  compactCommand: 'Or else by a `/compact` of its own',
  rewind: 'Forgets the turns that are rewound',
  plan: 'Plan mode',
  nativeReview: 'Has a review of its own',
  questions: 'Asks questions',
  subagents: 'Sub-agents are shown',
  images: 'Takes images',
  cost: 'Reports cost',
  spendCap: 'Has a cap of its own on spending',
  editCommand: 'A command can be edited before it is approved',
  structuredOutput: 'Takes a schema for its answer',
  denialReason: 'A denial carries its reason, with no separate message',
  denialTakesOthers: 'A denial ends the other open requests',
  survivesCrash: 'Turns and requests outlive a crash of the supervisor',
  backgroundSurvivesCrash: 'So does background work, between turns too',
  mcpFailures: 'Says when an MCP server fails',
};

test('the table in the docs is what the adapters declare', async () => {
  const registry = createRegistry({});
  const other = 'other ACP';
  const configured = registry({ [other]: { command: ['agent'], env: {}, asks: true } });
  const named = [...registry({}), ...configured.filter(({ name }) => name === other)];
  const agents = named.flatMap((agent) =>
    agent.versions
      ? Object.entries(agent.versions).map(([major, one]) => ({ ...one, name: `${one.name} ${major}` }))
      : agent,
  );
  const row = (label, cell) => `| ${[label, ...agents.map(cell)].join(' | ')} |`;
  const word = (value) => (value === true ? 'yes' : value || 'no');
  const configKey = (option) => `\`${option.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}\``;
  const table = [
    row('', ({ name }) => name),
    row('---', () => '---'),
    ...Capabilities.keyof().options.map((key) =>
      row(LABELS[key], ({ capabilities }) => word(capabilities[key])),
    ),
    '',
    '| Agent | Proof of delivery | Profile keys |',
    '| --- | --- | --- |',
    ...agents.map(
      ({ name, proofOfDelivery, options }) =>
        `| ${name} | ${proofOfDelivery} | ${options.map(configKey).join(', ')} |`,
    ),
  ];

  const path = join(ROOT, 'docs', 'agents.md');
  const page = readFileSync(path, 'utf8').replace(
    /(?<=-u -->\n)[\s\S]*(?=<!-- End)/,
    () => `\n${table.join('\n')}\n\n`,
  );
  await expect(page).toMatchFileSnapshot(path);
});
