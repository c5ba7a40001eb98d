import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadBacklog } from '../../src/client/load-backlog.ts';
import { readBacklogFile } from '../../src/config/backlog/file.ts';
import { longForm } from '../../src/config/backlog/keys.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

function write(name: string, text: string | Buffer) {
  const folder = join(temporaryDirectory(), 'shop');
  mkdirSync(folder);
  writeFileSync(join(folder, name), text, { mode: 0o600 });
  return join(folder, name);
}
const read = (name: string, text: string | Buffer, wishes = {}, known = []) =>
  readBacklogFile(write(name, text), wishes, () => known);

const NIGHT = `id = "night"
cwd = "~/shop"
parallel = 3
budget_tokens = "20M"

[defaults]
agent = "codex"
check = ["npm test"]
land = "merge"

[[tasks]]
id = "cart"
prompt = "Add a cart"
budget_turns = 5
review = "claude"

[[tasks]]
id = "plan"
  [[tasks.turns]]
  mode = "plan"
  prompt = """
[[tasks]]
after = "this is only text"
"""
  [[tasks.turns]]
  prompt = "Do it"

[[tasks]]
id = "notes"
after = ["cart", "plan"]
prompt = "Write the notes"
check = []
land = "none"
`;

test('a prompt is one turn, or with a check the objective of a goal, and a task overrides the defaults', () => {
  const { terms, tasks } = read('night.toml', NIGHT);
  expect(terms).toEqual({ id: 'night', parallel: 3, budget: { tokens: 20_000_000 } });
  const goal = {
    objective: 'Add a cart',
    criteria: [{ type: 'check', text: 'npm test' }],
    budget: { turns: 5 },
  };
  expect(tasks.map(longForm)).toMatchObject([
    {
      file: { agent: 'codex', cwd: '~/shop', turns: undefined, goal },
      draft: { land: 'merge', review: { agent: 'claude', fix: true } },
    },
    {
      file: { turns: [{ mode: 'plan' }, { prompt: 'Do it' }], goal: undefined },
      draft: { checks: ['npm test'] },
    },
    {
      file: { turns: [{ prompt: 'Write the notes' }], goal: undefined },
      draft: { after: ['cart', 'plan'], land: 'none' },
    },
  ]);
});

test("flags replace the defaults, and not a task's own keys", () => {
  const { terms, tasks } = read('night.toml', NIGHT, {
    parallel: 1,
    defaults: { land: 'pr', agent: undefined },
  });
  expect([terms.parallel, ...tasks.map(({ land, agent }) => `${land} ${agent}`)]).toEqual([
    1,
    'pr codex',
    'pr codex',
    'none codex',
  ]);
});

const JSON_FILE = JSON.stringify(
  {
    tasks: [
      { id: 'a', prompt: 'A', grants: [] },
      { id: 'b', prompt: 'B', aftr: 'a' },
    ],
  },
  null,
  2,
);

test.each([
  [
    'a.toml',
    NIGHT.replace('after = ["', 'aftr = ["'),
    ':30: tasks[3].aftr: there is no such key. Did you mean "after"?',
  ],
  [
    'a.toml',
    NIGHT.replace('prompt = "Do it"', 'prompt = 3'),
    ':26: tasks[2].turns[2].prompt: this must be text',
  ],
  [
    'a.toml',
    NIGHT.replace('"merge"', '"marge"'),
    ':9: defaults.land: there is no such choice. Did you mean "merge"?',
  ],
  ['a.toml', NIGHT.replace('"notes"', '"my notes"'), ':29: tasks[3].id: An id is'],
  ['a.toml', NIGHT.replace('prompt = "Write the notes"', ''), ':28: tasks[3]: there is nothing to do'],
  [
    'a.toml',
    NIGHT.replace('id = "plan"', 'for = "1h"'),
    ':18: tasks[2].for: beside turns, this needs a goal',
  ],
  [
    'a.toml',
    'tasks = [\n{ prompt = "a", timeout = "1.5h" },\n{ prompt = "b", land = 1 },\n]',
    ':3: tasks[2].land',
  ],
  ['a.toml', 'id = "a"', 'there is nothing to do'],
  ['a.json', JSON_FILE, ':11: tasks[2].aftr: there is no such key'],
  ['a.md', '- [ ] One\n-[ ] Two\n', ':2: this is no item of a checklist'],
  ['a.md', '- [ ] One\n\n- [] Two\n', ':3: this is no item of a checklist'],
  ['a.md', '- [ ] One\n- [ ] Two <!-- id: a/b -->\n', ':2: An id is'],
  ['a.md', '# Plans\n- One\n', 'has no checklist'],
])('a fault refuses %s, with its line: %#', (name, text, expected) => {
  expect(() => read(name, text)).toThrow(expected);
});

test('grants, also among the defaults, need a private file', () => {
  const path = write(
    'a.toml',
    '[[defaults.grants]]\ncommand = "make"\nuses = 1\n[[tasks]]\nprompt = "Build"',
  );
  expect(readBacklogFile(path).tasks[0].grants).toHaveLength(1);
  chmodSync(path, 0o644);
  expect(() => readBacklogFile(path)).toThrow('is open to other users');
});

const LIST = `# Shop

- [ ] Add a \`cart\` <!-- id: cart -->
  - Keep it in the session.
  - [ ] Add tests
  - [x] Draw it
    - [ ] Colour it
- [x] Add search
  1. [ ] Ignore accents

\`\`\`
- [ ] Only an example
\`\`\`
`;

test('each unticked item is a task, after the nearest unticked item around it', () => {
  const { terms, tasks, ticked, fault } = read('TODO.md', LIST, { defaults: { land: 'merge' } });
  expect(tasks).toMatchObject([
    { id: 'cart', after: [], prompt: 'Add a `cart`\n- Keep it in the session.', land: 'merge' },
    { id: expect.stringMatching(/^add-tests-/), after: ['cart'], prompt: 'Add tests' },
    { after: ['cart'], prompt: 'Colour it' },
    { after: [], prompt: 'Ignore accents' },
  ]);
  expect([terms.id, ticked.length]).toEqual(['shop-todo', 2]);
  expect(fault(3, ['agent'], 'No.').message).toMatch(/TODO.md:9: No.$/);
});

test.each([
  ['TODO.md', LIST],
  ['night.toml', NIGHT],
  ['night.json', JSON_FILE.replace('aftr', 'after')],
])('%s reads the same however it was saved', (name, text) => {
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const saved of [windows, Buffer.from(windows, 'utf16le'), text.trimEnd(), text.replaceAll('\n', '\r')])
    expect(read(name, saved).tasks).toEqual(read(name, text).tasks);
});

test('an item keeps its id when the list is ticked, reordered and annotated, and when it gets a twin', () => {
  const before = read('a.md', '- [ ] Cart\n- [ ] Search\n  - [ ] Add tests\n- [ ] 検索\n').tasks;
  const [cart, search, tests, japanese] = before.map(({ id }) => id);
  const edited =
    '* [ ] 検索\n* [ ] cart.\n  With a note.\n  * [ ] Add tests\n* [x] Search\n  * [ ] Add  tests\n';
  const after = read('a.md', edited, {}, before);
  const ids = after.tasks.map(({ id }) => id);
  expect([ids, after.ticked]).toEqual([[japanese, cart, expect.any(String), tests], [search]]);
  expect(new Set(ids).size).toBe(4);
  expect(read('a.md', edited, {}, after.tasks).tasks).toEqual(after.tasks);
});

test('a thousand tasks fit, and a fault in the last has its line', () => {
  const numbers = Array.from({ length: 1000 }, (_, index) => index);
  const words = 'Do this well. '.repeat(30);
  const toml = numbers.map((n) => `[[tasks]]\nid = "t${n}"\nprompt = "${words}"\n`).join('');
  expect(read('a.toml', toml).fault(999, ['id'], 'No.').message).toContain(':2999: ');
  const { tasks, fault } = read('a.md', numbers.map(() => `- [ ] ${words}\n`).join(''));
  expect([new Set(tasks.map(({ id }) => id)).size, fault(999, [], 'No.').message]).toEqual([
    1000,
    expect.stringContaining(':1000: '),
  ]);
});

test.each([
  ['a.md', '- [ ] Task\n'.repeat(300_000), 'a.md:5001: a backlog holds at most 5000 tasks. Give the others'],
  ['a.toml', '[[tasks]]\nprompt = "a"\n'.repeat(5001), 'a.toml:1: tasks: a backlog holds at most 5000 tasks'],
  ['a.md', `- [ ] One\n${'>'.repeat(20_000)} - [ ] Two`, 'a.md:2: this is nested more than 100 levels deep'],
  ['a.md', Array.from({ length: 1500 }, (_, n) => `${'  '.repeat(n)}- [ ] a\n`).join(''), 'nested more than'],
  ['a.md', 'a'.repeat(5_000_000), '(it is larger than 4 MiB). Check that it is the right file'],
])('%s is refused past a limit, before its tasks are read: %#', (name, text, expected) => {
  expect(() => read(name, text)).toThrow(expected);
});

test('ticked items do not count towards the limit', () => {
  const done = Array.from({ length: 5001 }, (_, n) => `- [x] Task ${n}\n`).join('');
  expect(read('a.md', `${done}- [ ] One more`).tasks).toMatchObject([{ prompt: 'One more' }]);
});

test("a task's checks are held to a landing's limits when the file is loaded", async () => {
  const source = { call: async (method: string) => (method === 'backlog/list' ? [] : expect.unreachable()) };
  const reader = { env: {}, isForHost: false, directory: (path: string) => path, warn() {} };
  const load = (check: string[]) => {
    const task = { turns: [{ prompt: 'Do it' }], land: 'merge', check };
    return loadBacklog(source, write('a.json', JSON.stringify({ tasks: [task] })), {}, reader);
  };
  await expect(load(Array(21).fill('true'))).rejects.toThrow(':1: tasks[1]: There are more than 20 checks.');
  await expect(load(['x'.repeat(2001)])).rejects.toThrow('longer than 2,000 characters. Shorten it.');
});
