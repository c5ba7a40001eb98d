import { describe, expect, test } from 'vitest';
import { Problem } from '../../src/model/problem.ts';
import type { LastChoices, StartPreview } from '../../src/model/starting.ts';
import { openDashboard } from './rig/dashboard.tsx';
import type { MemorySource } from './rig/memory-source.ts';
import { CODEX, HOME, record } from './rig/samples.ts';

const LARGE = { id: 'large', isDefault: true, efforts: ['low', 'high'], defaultEffort: 'low' };
const AGENTS = [
  { ...CODEX, models: [LARGE] },
  { ...CODEX, name: 'other', models: [LARGE, { ...LARGE, id: 'small', isDefault: false }] },
];
const CHOICES: LastChoices = {
  agent: 'other',
  worktree: true,
  settings: { model: 'small', effort: 'high', access: 'read-only', approvals: 'strict' },
};

const inRepository = (name: string, repo: string) =>
  record(name, { repo: `${HOME}/${repo}`, cwd: `${HOME}/worktrees/${name}`, createdAt: 0 });

/** A session in ~/notes is selected, and api, blog and docs are the most recent. The dashboard was opened in ~/shop. */
function open({
  choices,
  preview,
  prepare,
  ...options
}: NonNullable<Parameters<typeof openDashboard>[1]> & {
  choices?: LastChoices;
  preview?: Partial<StartPreview>;
} = {}) {
  return openDashboard([inRepository('one', 'notes')], {
    ...options,
    prepare(source) {
      const { handlers } = source;
      handlers['agent/list'] = () => AGENTS;
      handlers['repository/recent'] = () =>
        ['api', 'blog', 'docs'].map((name, index) => ({
          repo: `${HOME}/${name}`,
          at: 10 - index,
          choices: name === 'blog' ? choices : undefined,
        }));
      handlers['session/preview'] = ({ cwd }) => {
        const repo = cwd.replace('~', HOME).replace(/\/src$/, '');
        return { repo, profile: {}, config: {}, ...preview };
      };
      prepare?.(source);
    },
  });
}

const created = (source: MemorySource) => source.paramsOf('session/create');

describe('the repository', () => {
  test("is the selected session's main checkout, and the recent ones stand beside it", async () => {
    const { press, screen, source } = await open();
    await press('a');
    expect(screen()).toContain('directory  ~/notes/  Ctrl+T 1 api · 2 blog · 3 docs · 5 shop');
    await press('enter');
    expect(created(source)).toMatchObject([{ cwd: '~/notes' }]);
  });

  test.each([
    ['1', '~/api'],
    ['3', '~/docs'],
    ['5', '~/shop'],
    ['enter', '~/api'],
  ])('a session in another recent one takes four keys: a, Ctrl+T, %s and Enter', async (key, cwd) => {
    const { send, type, press, source } = await open();
    send('a', 'ctrl+t', key);
    await type('Fix it');
    await press('enter');
    expect(created(source)).toMatchObject([{ cwd, text: 'Fix it' }]);
  });

  test('a sentence typed into the menu picks and starts nothing', async () => {
    const { press, type, screen, source } = await open();
    await press('a', 'ctrl+t');
    await type('fix 2 bugs\n');
    expect(screen()).toContain('Recent repositories');
    expect(source.deeds()).toEqual([]);
  });

  test("is on the session's machine", async () => {
    const { press, type, screen, source } = await open();
    source.host('box', {}, [record('box:far', { repo: '/srv/box/site' })]);
    await type('/far\n');
    await press('a');
    expect(screen()).toMatch(/machine +box\n +directory +~\/site\//);
    await press('enter');
    expect(source.calls.find(({ method }) => method === 'session/create')).toMatchObject({
      host: 'box',
      params: { cwd: '~/site' },
    });
  });

  test('follows the selection while the form is empty, and stays under a draft, which is said', async () => {
    const { press, type, screen, source } = await open();
    source.change({ type: 'session-added', record: inRepository('two', 'web') });
    await press('a', 'escape', 'j', 'a');
    await type('Fix it');
    expect(screen()).toContain('directory  ~/web/');
    await press('escape', 'k', 'a');
    expect(screen()).toContain('Your draft stays in ~/web.');
    await press('enter');
    expect(created(source)).toMatchObject([{ cwd: '~/web', text: 'Fix it' }]);
  });

  test('is asked about for a draft from an earlier dashboard', async () => {
    const { press, screen } = await open({
      prepare(source) {
        source.drafts = { 'new-session': 'Fix it' };
      },
    });
    await press('a');
    expect(screen()).toContain('A draft from earlier. Is it for ~/notes?');
    await press('ctrl+t', '2');
    expect(screen()).not.toContain('A draft from earlier');
  });
});

describe("a repository's last choices", () => {
  test('are in sight and passed on, and stay out of other repositories', async () => {
    const { press, screen, source } = await open({ choices: CHOICES });
    await press('a', 'ctrl+t', '2');
    for (const value of ['other', 'small', 'high', 'read-only', 'asks about everything', 'on'])
      expect(screen()).toContain(` ${value}  as last time`);
    await press('ctrl+t', '1');
    expect(screen()).not.toContain('as last time');
    await press('ctrl+t', '2', 'enter');
    expect(created(source)).toEqual([{ ...CHOICES, cwd: '~/blog', prefersSandbox: true, remembers: true }]);
  });

  test('hold when Enter comes before any answer', async () => {
    const { send, wait, source } = await open({ choices: CHOICES });
    send('a', 'ctrl+t', '2', 'enter');
    await wait();
    expect(created(source)).toMatchObject([CHOICES]);
  });

  test('hold in its subfolders', async () => {
    const { press, type, screen } = await open({ choices: CHOICES });
    await press('a', 'ctrl+t', '2', 'tab');
    await type('src');
    expect(screen()).toContain('read-only  as last time');
  });

  test('never bring wide rights along, and say so', async () => {
    const { press, screen, source } = await open({
      choices: { settings: { access: 'full', approvals: 'auto' } },
    });
    await press('a', 'ctrl+t', '2');
    expect(screen()).toContain('can edit here  last time: full access');
    expect(screen()).toContain('asks for more  last time: asks its reviewer for more');
    await press('enter');
    expect(created(source)).toEqual([expect.objectContaining({ settings: {} })]);
  });

  test.each([
    ['another is chosen', CHOICES, ['tab', 'tab', 'right']],
    ['that one is gone', { ...CHOICES, agent: 'gone' }, []],
  ])("leave the agent's model behind when %s", async (_, choices, keys) => {
    const { press, source } = await open({ choices });
    await press('a', 'ctrl+t', '2', ...keys, 'enter');
    const settings = { access: 'read-only', approvals: 'strict' };
    expect(created(source)).toEqual([expect.objectContaining({ agent: 'codex', settings })]);
  });

  test('can be given back to the config', async () => {
    const { press, source } = await open({
      choices: { agent: 'codex', settings: { model: 'large', access: 'read-only' } },
    });
    await press('a', 'ctrl+t', '2', 'tab', 'tab', 'tab', 'ctrl+u', 'tab', 'tab', 'left', 'enter');
    expect(created(source)).toEqual([expect.objectContaining({ settings: {} })]);
  });
});

describe('a field that is left alone', () => {
  test('shows the default of the agent or of Reeve', async () => {
    const { press, screen } = await open({ size: [45, 30] });
    await press('a');
    expect(screen()).toMatch(
      /model +large\n +effort +low\n +access +can edit here\n +approvals +asks for more\n/,
    );
    expect(screen()).not.toContain('default');
  });

  test('shows what the profile or the config gives, and passes nothing', async () => {
    const preview = {
      profile: { effort: 'high' },
      config: { model: 'mine', effort: 'low', access: 'full' },
    } as const;
    const { press, screen, source } = await open({ preview });
    await press('a');
    for (const row of ['mine  from your config', 'high  from the profile', 'full access  from your config'])
      expect(screen()).toContain(row);
    await press('enter');
    expect(created(source)).toEqual([expect.objectContaining({ settings: {} })]);
  });
});

describe('the message', () => {
  const prepare = ({ handlers }: MemorySource) => {
    handlers['message/history'] = () => ['run the tests', 'update the changelog'];
    handlers['directory/files'] = ({ cwd }) => [`${cwd.slice(2)}.md`];
  };

  test('completes the files of the chosen directory', async () => {
    const { press, type, source } = await open({ prepare });
    await press('a', 'ctrl+t', '2');
    await type('Read @');
    await press('enter');
    expect(created(source)).toEqual([]);
    await press('enter');
    expect(created(source)).toMatchObject([{ text: 'Read @blog.md ' }]);
  });

  test('goes back through the history with Up, and loses no draft by it', async () => {
    const { press, type, screen, source } = await open({ prepare });
    await type('amine');
    await press('up', 'up', 'up');
    expect(screen()).toContain('▸ update the changelog');
    await press('escape', 'a');
    expect(screen()).toContain('▸ mine');
    await press('up', 'up', 'enter');
    expect(created(source)).toMatchObject([{ text: 'run the tests' }]);
    expect(source.drafts).toEqual({ 'new-session': 'mine' });
  });

  test('is found with Ctrl+R', async () => {
    const { press, type, screen, source } = await open({ prepare });
    await press('a', 'ctrl+r');
    await type('change');
    expect(screen()).toMatch(/New session.*update the changelog/s);
    await press('enter', 'enter');
    expect(created(source)).toMatchObject([{ text: 'update the changelog' }]);
  });
});

test('with an older supervisor the form claims nothing, says why, and remembers by itself', async () => {
  const tooOld = () => Promise.reject(new Problem('version', 'The supervisor is too old for that.'));
  const { press, type, screen } = await open({
    prepare({ handlers }) {
      handlers['repository/recent'] = handlers['session/preview'] = handlers['directory/files'] = tooOld;
    },
  });
  await press('a');
  expect(screen()).toContain('access     as in your config');
  expect(screen()).not.toContain('too old');
  await type('@');
  expect(screen()).toContain('too old');
  await press('tab', 'tab', 'tab', 'tab', 'tab');
  expect(screen()).toContain('Reeve cannot tell which that is. The supervisor is too old for that.');
  await press('right', 'enter', 'g', 'a');
  expect(screen()).toContain('read-only  as last time');
});
