import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { CODEX, record } from './rig/samples.ts';

test('the first screen lists the agents and what to do next', async () => {
  const other = { ...CODEX, name: 'other', status: 'logged-out', advice: 'Run `other login`.' } as const;
  const { screen } = await openDashboard([], {
    prepare({ handlers }) {
      handlers['agent/list'] = () => [CODEX, other];
    },
  });
  expect(screen()).toContain('✓ codex 0.177.3  ready');
  expect(screen()).toContain('✗ other 0.177.3  not logged in\n Run `other login`.');
  expect(screen()).toContain('a  Add a session in ~/shop');
});

test('the demo is one key away on the first screen, and in the palette', async () => {
  const first = await openDashboard([]);
  await first.press('d');
  const later = await openDashboard([record('one')]);
  await later.type(':demo\n');
  expect([first.ending()?.exit, later.ending()?.exit]).toEqual(['demo', 'demo']);
});

test('under a banner the demo is not offered', async () => {
  const { press, type, screen, ending } = await openDashboard([], { banner: 'scripted model' });
  expect(screen()).toContain('scripted model');
  await press('d');
  await type(':demo\n');
  expect(ending()).toBeNull();
});

test('a, a message and Enter start a session with no setting chosen, and select it', async () => {
  const { source, type, wait, screen } = await openDashboard([record('one')]);
  await type('aFix it');
  expect(screen()).toContain('It marks the directory as trusted.');
  await type('\n');
  await wait();
  expect(source.paramsOf('session/create')).toEqual([
    { agent: 'codex', cwd: '~/shop', settings: {}, prefersSandbox: true, remembers: true, text: 'Fix it' },
  ]);
  expect(screen()).toContain('▸○ created');
  expect(source.drafts).toEqual({});
});

test('every field can be chosen, and the directory completed', async () => {
  const { source, type, press, screen } = await openDashboard([]);
  source.handlers['directory/complete'] = ({ typed }) =>
    ['lib/', 'services/', 'setup/'].filter((directory) => directory.startsWith(typed));
  await press('a', 'tab', 'ctrl+u', 's', 'tab');
  expect(screen()).toMatch(/directory +se\n/);
  expect(screen()).toContain('services/ setup/');
  await press('r', 'tab', 'tab', 'tab', 'left', 'tab', 'tab', 'right', 'tab', 'right', 'right', 'tab', 'tab');
  await press('tab', 'tab');
  await type('api\n');
  expect(source.paramsOf('session/create')).toEqual([
    {
      agent: 'codex',
      cwd: '/home/ada/shop/services',
      name: 'api',
      settings: { model: 'small', access: 'read-only', approvals: 'strict' },
      prefersSandbox: true,
      remembers: true,
    },
  ]);
});

test('the form keeps its text after an error and after Esc', async () => {
  const { source, type, press, screen } = await openDashboard([], { size: [40, 12] });
  source.fail('session/create', 'That directory does not exist.');
  await type('aFix it\n');
  expect(screen()).toContain('That directory does not exist.');
  await press('escape', 'a');
  expect(screen()).toContain('Fix it');
  expect(source.drafts).toEqual({ 'new-session': 'Fix it' });
});

test('full access that was chosen once is not carried to the next session', async () => {
  const { source, press } = await openDashboard([]);
  await press('a', 'up', 'up', 'up', 'up', 'up', 'up', 'left', 'enter', 'a', 'enter');
  const created = source.paramsOf('session/create');
  expect(created).toEqual([
    { agent: 'codex', cwd: '~/shop', settings: { access: 'full' }, prefersSandbox: true, remembers: true },
    { agent: 'codex', cwd: '~/shop', settings: {}, prefersSandbox: true, remembers: true },
  ]);
});

test('Enter twice starts one session', async () => {
  const { source, send, wait } = await openDashboard([]);
  send(...'aFix it\n\n');
  await wait();
  expect(source.deeds()).toEqual(['session/create']);
});

test('Tab after a typed slash lists what is inside, and stays in the field', async () => {
  const { source, type, press, screen } = await openDashboard([]);
  source.handlers['directory/complete'] = ({ typed }) =>
    ['~/api/', '~/shop/'].filter((directory) => directory.startsWith(typed));
  await press('a', 'tab', 'ctrl+u', '~', '/', 'tab');
  expect(screen()).toContain('api/ shop/');
  await type('api\n');
  expect(source.paramsOf('session/create')).toMatchObject([{ cwd: '~/api' }]);
});

test('an error goes once the field is corrected', async () => {
  const { source, press, screen } = await openDashboard([]);
  source.fail('session/create', 'That is not a directory.');
  await press('a', 'tab', 'enter', 'backspace');
  expect(screen()).not.toContain('not a directory');
});

test('the first screen names the way out, even in a narrow window', async () => {
  const { screen } = await openDashboard([], { size: [40, 12] });
  expect(screen()).toContain('? help  q leave');
});

test('a, a message and Enter do not wait for the list of agents', async () => {
  const { source, type } = await openDashboard([record('one')]);
  source.handlers['agent/list'] = () => new Promise(() => {});
  await type('aFix it\n');
  expect(source.paramsOf('session/create')).toEqual([
    { cwd: '~/shop', settings: {}, prefersSandbox: true, remembers: true, text: 'Fix it' },
  ]);
});

test('an optional agent that is not installed is named quietly at the first run, and is no choice in the form', async () => {
  const gemini = { ...CODEX, name: 'gemini', isOptional: true };
  const qwen = { ...gemini, name: 'qwen', status: 'missing', version: null, advice: 'Install it.' } as const;
  const { press, screen } = await openDashboard([], {
    prepare({ handlers }) {
      handlers['agent/list'] = () => [CODEX, gemini, qwen];
    },
  });
  expect(screen()).toMatch(/✓ gemini .*– qwen {2}not installed/s);
  expect(screen()).not.toContain('Install it.');
  await press('a');
  expect(screen()).toContain('codex  or gemini');
  expect(screen()).not.toContain('qwen');
});

test('a small window takes many agents, and offers effort and plan mode', async () => {
  const advice = 'Install it with the package manager of your choice, and then log in.';
  const absent = ['b', 'c', 'd', 'e'].map((name) => ({ ...CODEX, name, status: 'missing', advice }) as const);
  const work = {
    ...CODEX,
    name: 'work',
    models: [{ id: 'large', isDefault: true, efforts: ['low', 'high'] }],
  };
  const { source, press, screen } = await openDashboard([], {
    size: [40, 12],
    prepare({ handlers }) {
      handlers['agent/list'] = () => [CODEX, ...absent, work];
    },
  });
  expect(screen()).toMatch(/✓ work.*✗ e .*Add a session/s);
  await press('a', 'down', 'down', 'left');
  expect(screen()).toContain('work  or codex, ');
  await press('down', 'down', 'left', 'down', 'down', 'down', 'right', 'enter');
  expect(source.paramsOf('session/create')).toMatchObject([
    { agent: 'work', settings: { effort: 'high', plan: true } },
  ]);
});
