import { expect, test, vi } from 'vitest';
import { jumpToPane } from '../../src/dashboard/controls/tmux-pane.ts';
import type { Importable } from '../../src/model/elsewhere.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { CODEX, CWD, record, WORKING } from './rig/samples.ts';

function stored(title: string, session: string | null = null): Importable {
  return { agent: 'claude', agentSessionId: `id-${title}`, title, cwd: CWD, updatedAt: START, session };
}

test('the picker waits, filters, imports, and goes to one that is here already', async () => {
  const { press, type, wait, screen, source } = await openDashboard([record('one'), record('two')]);
  let answer = () => {};
  const listed = {
    found: [stored('Login'), stored('Prices'), stored('Docs', 'two')],
    troubles: ['opencode failed.'],
  };
  source.handlers['import/list'] = () =>
    new Promise((resolve) => {
      answer = () => resolve(listed);
    });
  source.handlers['import/take'] = () => {
    source.change({ type: 'session-added', record: record('prices') });
    return { id: 'prices' };
  };
  await press('I');
  expect(screen()).toContain('Asking the agents');
  await type('pri');
  answer();
  await wait();
  expect(screen()).toContain('opencode failed.');
  expect(screen()).not.toContain('Login');
  await press('enter');
  expect(screen()).toContain('▸○ prices');

  source.handlers['import/list'] = () => listed;
  await press('I', 'down', 'down');
  expect(screen()).toMatch(/▸ Docs +here as two/);
  await press('enter');
  expect(screen()).toContain('▸○ two');
  expect(source.paramsOf('import/take')).toEqual([{ agent: 'claude', agentSessionId: 'id-Prices' }]);
});

test('the picker says when it failed and when there is nothing, also before the first session', async () => {
  const { press, screen, source } = await openDashboard([]);
  source.fail('import/list', 'It took too long.');
  await press('I');
  expect(screen()).toMatch(/took too long.*Ctrl\+R looks again/s);
  source.handlers['import/list'] = () => ({ found: [], troubles: [] });
  await press('ctrl+r');
  expect(screen()).toContain('have stored no session');
});

test('a session owned elsewhere says where, refuses with the reason, and w goes to its pane', async () => {
  const pane = { socket: '/made-up/tmux', id: '%3' };
  const jump = vi.fn(async () => {});
  const elsewhere = { how: 'hooks', where: 'your tmux pane', pane } as const;
  const { press, screen, source } = await openDashboard([record('one', { ...WORKING, elsewhere })], {
    outside: { jumpToPane: jump },
  });
  expect(screen()).toContain('Owned elsewhere: your tmux pane · w goes there');
  for (const key of ['s', 'x', 'c', 'r', 'O', 'shift+tab']) {
    await press(key);
    expect(screen()).toContain('one runs in your tmux pane. Do that there');
  }
  await press('w');
  expect(jump.mock.calls).toEqual([[pane]]);
  expect(source.deeds()).toEqual([]);
});

test('a pane that cannot be reached says why, before tmux is asked', async () => {
  const pane = { socket: '/made-up/a', id: '%3' };
  await expect(jumpToPane(pane, {})).rejects.toThrow('does not run in tmux');
  await expect(jumpToPane(pane, { TMUX: '/made-up/b,1,0' })).rejects.toThrow('another tmux server');
  await expect(jumpToPane({ ...pane, id: 'main' }, {})).rejects.toThrow('does not name a tmux pane');
});

test("O lends the terminal to the agent's interface, and tells of a failure", async () => {
  const openInterface = vi.fn(() => Promise.reject(new Error('codex did not start.')));
  const { press, screen } = await openDashboard([record('one')], { outside: { openInterface } });
  await press('O');
  expect(openInterface.mock.calls).toEqual([['one']]);
  expect(screen()).toContain('codex did not start.');
});

test('F forks, and selects the fork', async () => {
  const { press, screen, source } = await openDashboard([record('one')]);
  source.handlers['session/fork'] = () => {
    source.change({ type: 'session-added', record: record('one-fork') });
    return { id: 'one-fork' };
  };
  await press('F');
  expect(screen()).toContain('▸○ one-fork');
});

test('at a usage limit a hand-off is offered, and its edited text outlasts a refusal and Esc', async () => {
  const watch = { limit: { resetsAt: null, resumes: false } };
  const { press, type, screen, source } = await openDashboard([record('one', { watch })], {
    programs: { edit: async (text) => `${text} Be brief.` },
  });
  const create = source.handlers['session/create'];
  source.handlers['agent/list'] = () => [CODEX, { ...CODEX, name: 'claude' }];
  source.handlers['session/handoff'] = () => ({ text: 'Fix the login.' });
  source.fail('session/create', 'claude is not logged in.');
  expect(screen()).toContain('H hand');
  await press('H', 'enter');
  await type('First: ');
  await press('ctrl+g', 'enter');
  expect(screen()).toMatch(/Hand one off to claude.*not logged in.*First: Fix the login. Be brief./s);

  source.handlers['session/create'] = create;
  await press('escape', 'H', 'enter', 'enter');
  const text = 'First: Fix the login. Be brief.';
  expect(source.paramsOf('session/create').at(-1)).toEqual({
    agent: 'claude',
    cwd: CWD,
    continues: 'one',
    text,
    prefersSandbox: true,
  });
  expect(screen()).toContain('▸○ created');
  expect(source.drafts).toEqual({});
});

test('an export keeps its name after a refusal', async () => {
  const { press, type, screen } = await openDashboard([record('one')], {
    outside: {
      async exportSession({ id }, file) {
        if (file === 'one.md') throw new Error('It exists.');
        return `/${id}/${file}`;
      },
    },
  });
  await press('E', 'enter');
  expect(screen()).toMatch(/› one.md.*It exists/s);
  await press('backspace', 'backspace');
  await type('jsonl\n');
  expect(screen()).toContain('Wrote /one/one.jsonl.');
});
