import { expect, test, vi } from 'vitest';
import type { Item } from '../../src/model/item.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, CWD, ran, record, request, said, WORKING } from './rig/samples.ts';

const read = (seq: number, name: string, fields = {}): Item => ({
  ...ran('one', seq, `cat ${name}`, `inside-${name}`),
  retrievals: [{ type: 'read', targets: [`${CWD}/${name}`] }],
  ...fields,
});
const searched = (seq: number, query: string) =>
  read(seq, 'x', { retrievals: [{ type: 'search', targets: [`${CWD}/src`], query }] });
const ITEMS = [
  said('one', 1, 'Looking.'),
  read(2, 'a.ts'),
  { ...said('one', 3, 'Pondering'), kind: 'reasoning' },
  read(4, 'b.ts'),
  searched(5, 'foo'),
  read(6, 'a.ts'),
  searched(7, 'bar'),
];
const GROUP = '✓ Read 2 files, searched twice';
const open = (items = ITEMS, size = [80, 24]) => openDashboard([record('one', WORKING)], { items, size });

test('a run of reads and searches is one line, which unfolds to a line each, and those to their output', async () => {
  const { press, screen } = await open();
  expect(screen()).toContain(GROUP);
  expect(screen()).not.toMatch(/a\.ts|Pondering/);
  await press('enter', 'k', 'enter');
  expect(screen()).toMatch(/Read a\.ts.*\n.*Pondering.*\n.*Read b\.ts.*\n.*Searched "foo" in src/);
  await press('j', 'enter');
  expect(screen()).toMatch(/\$ cat a\.ts.*\n.*inside-a\.ts/);
  await press('k', 'enter');
  expect(screen()).toContain(GROUP);
  expect(screen()).not.toContain('a.ts');
});

test('what failed, was denied or still runs stays in sight, and joins the run once it is done', async () => {
  const { source, wait, screen } = await open([
    read(0, 'gone.ts', { status: 'failed', exitCode: 1 }),
    read(1, '.env', { status: 'denied' }),
    ...ITEMS.slice(1),
    read(8, 'c.ts', { status: 'running' }),
  ]);
  expect(screen()).toMatch(
    /✗ Read gone\.ts +failed.*\n.*⊘ Read \.env +denied.*\n.*2 files.*\n.*● Reading c\.ts/,
  );
  source.stream({ type: 'item', item: read(8, 'c.ts') });
  await wait(40);
  expect(screen()).toContain('Read 3 files, searched twice');
  expect(screen()).not.toContain('c.ts');
});

test('a search brings the match out of its run', async () => {
  const { press, type, screen } = await open();
  await press('enter', '/');
  await type('inside-a');
  expect(screen()).toMatch(/▌.*│ inside-a\.ts/);
  expect(screen()).toContain('1 of 2');
  expect(screen()).not.toContain('b.ts');
  await press('up');
  expect(screen()).toContain('2 of 2');
});

test('a click unfolds the run, and the next one the item under it', async () => {
  const { mouse, screen } = await open([...ITEMS, said('one', 8, 'Found.')]);
  await mouse('click', 'Found.');
  expect(screen()).toMatch(/▌Found\./);
  await mouse('click', GROUP);
  await mouse('click', 'Read b.ts');
  expect(screen()).toContain('inside-b.ts');
});

test('a run is copied whole', async () => {
  const { press, terminal } = await open();
  await press('enter', 'k', 'C');
  const [, sent] = /\]52;c;([\w+/=]*)/.exec(terminal.events.join(''));
  expect(Buffer.from(sent, 'base64').toString()).toMatch(
    /^Read a\.ts\n\$ cat a\.ts\ninside-a\.ts\n.*Searched "bar" in src/s,
  );
});

test('a run longer than a page is counted whole, and not loaded over and over', async () => {
  const { source, wait, screen } = await open(Array.from({ length: 700 }, (_, n) => read(n + 1, `${n}.ts`)));
  await wait(1000);
  expect(screen()).toContain('Read 700 files');
  const loads = vi.spyOn(source, 'loadOlder');
  await wait(1000);
  expect(loads).not.toHaveBeenCalled();
});

test("the bar shows an option's preview after the options", async () => {
  const options = [
    { label: 'Grid', description: '', preview: '[a] [b]\n[c]\x1b[8m' },
    { label: 'List', description: '' },
  ];
  const questions = [{ id: '0', text: 'Which?', options, typed: 'text' }];
  const { screen } = await openDashboard([asking('one', request('r', { kind: 'question', questions }))], {
    size: [80, 40],
  });
  expect(screen()).toMatch(/2 List.*Preview of 1: Grid\s+│ \[a\] \[b\]\s+│ \[c\]\\x1b\[8m/s);
});
