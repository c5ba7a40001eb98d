import { describe, expect, test } from 'vitest';
import { fileChange, wholeFileDiff } from '../../src/model/file-change.ts';
import type { Question } from '../../src/model/request.ts';
import { type Dashboard, openDashboard } from './rig/dashboard.tsx';
import { asking, CWD, command, numbered, question, record, request } from './rig/samples.ts';

const approved = (id: string) => ({ request: id, digest: `digest-${id}`, decision: { type: 'approve' } });

function edit(id: string, lines: number) {
  const diff = wholeFileDiff(
    'add',
    numbered(lines, (number) => `line ${number}`),
  );
  return request(id, {
    kind: 'edit',
    files: [fileChange({ path: `${CWD}/a.ts`, change: 'add', movedTo: null, diff })],
  });
}

function decisions({ source }: Dashboard) {
  return source.paramsOf('request/decide');
}

test('Tab y y y answers three requests from three sessions, oldest first', async () => {
  const [short, long, diff] = [command('a'), command('b', 'x'.repeat(260)), edit('c', 24)];
  const records = [asking('three', diff), asking('one', short), asking('two', long)];
  const dashboard = await openDashboard(records, { size: [100, 48] });
  await dashboard.press('tab', 'y', 'y');
  expect(dashboard.screen()).toContain('line 24');
  await dashboard.press('y');
  expect(decisions(dashboard)).toEqual(['a', 'b', 'c'].map(approved));
  expect(dashboard.screen()).toContain('Approved three: edit');
});

test('a command is shown with its directory, extras, sub-agent and reason, and nothing hidden', async () => {
  const content = {
    command: 'ls\x1b[8m \u202e\rx',
    cwd: '/srv',
    reason: 'To look',
    extras: ['network access'],
  };
  const { press, screen } = await openDashboard([
    asking('one', request('a', { kind: 'command', ...content }, 'scout')),
  ]);
  await press('tab');
  expect(screen()).toContain(
    [
      ' $ ls\\x1b[8m \\u202e\\rx',
      ' in /srv · may run outside the sandbox',
      ' also network access',
      ' from sub-agent scout',
      ' why To look',
    ].join('\n'),
  );
});

describe('a command that does not fit', () => {
  const long = () => [
    asking('one', command('a', `${numbered(59, (number) => `echo ${number}`)}\ntouch TAIL`)),
  ];

  test('is marked, and cannot be approved before its last line is on screen', async () => {
    const dashboard = await openDashboard(long(), { size: [40, 12] });
    const { press, screen } = dashboard;
    expect(screen()).toContain('↓61');
    await press('tab');
    expect(screen()).toContain('↓ 54 more lines');
    expect(screen()).not.toContain('y approve');
    await press('y', 'y', 'y');
    expect(screen()).toContain('Read to the end first');
    expect(decisions(dashboard)).toEqual([]);
    await press('G');
    expect(screen()).toContain('> touch TAIL');
    await press('y');
    expect(decisions(dashboard)).toEqual([approved('a')]);
  });

  test('shows every line to someone who pages through it', async () => {
    const { press, screen } = await openDashboard(long(), { size: [40, 12] });
    await press('tab');
    let read = '';
    for (let page = 0; page < 9; page += 1) {
      await press('space');
      read += screen();
    }
    for (let number = 1; number < 60; number += 1) expect(read).toContain(`echo ${number}\n`);
    expect(read).toContain('touch TAIL');
  });

  test('is not approved by a y that comes along with the jump to its end', async () => {
    const dashboard = await openDashboard(long(), { size: [40, 12] });
    await dashboard.press('tab');
    dashboard.send('end', 'y');
    await dashboard.wait();
    expect(decisions(dashboard)).toEqual([]);
  });

  test('can be denied unread', async () => {
    const dashboard = await openDashboard(long(), { size: [40, 12] });
    await dashboard.press('tab', 'n');
    expect(decisions(dashboard)).toMatchObject([{ decision: { type: 'deny' } }]);
  });
});

test.each([
  [12, 20],
  [80, 2],
  [1, 1],
])('nothing is decided in a window of %ix%i', async (columns, rows) => {
  const dashboard = await openDashboard([asking('one', command('a'))], { size: [columns, rows] });
  await dashboard.press('tab', 'y', 'G', 'y', 'n');
  expect(decisions(dashboard)).toEqual([]);
});

test('the bar offers the request of the session in the pane, and else the oldest', async () => {
  const { press, screen } = await openDashboard([
    asking('one', command('a')),
    asking('two', command('b')),
    record('idle'),
  ]);
  await press('j', 'tab');
  expect(screen()).toContain('$ run b');
  await press('escape', 'j', 'tab');
  expect(screen()).toContain('$ run a');
});

test('j and k go to other requests', async () => {
  const dashboard = await openDashboard([asking('one', command('a'), command('b'), command('c'))]);
  await dashboard.press('tab', 'j', 'j', 'k');
  expect(dashboard.screen()).toContain('2 of 3');
  await dashboard.press('y');
  expect(decisions(dashboard)).toEqual([approved('b')]);
  expect(dashboard.screen()).toContain('$ run c');
});

test('a reason goes with a denial, and is still there if the call fails', async () => {
  const dashboard = await openDashboard([asking('one', command('a'))]);
  const { source, press, type, wait, screen } = dashboard;
  source.fail('request/decide', 'The disk is full.');
  await press('tab', 'N', 'enter');
  expect(decisions(dashboard)).toEqual([]);
  await type('use pnpm\n');
  await wait();
  expect(decisions(dashboard)).toMatchObject([{ decision: { type: 'deny', reason: 'use pnpm' } }]);
  expect(screen()).toContain('The disk is full.');
  await press('tab', 'N');
  expect(screen()).toContain('› use pnpm');
});

test.each([
  [{ kind: 'tool', tool: 'deploy', input: '{"to":"prod"}' }, 'to: prod'],
  [{ kind: 'permission', permissions: ['write to /etc'] }, '+ write to /etc'],
  [{ kind: 'plan', plan: 'First this.' }, 'First this.'],
] satisfies [Parameters<typeof request>[1], string][])('%o is shown and approved', async (content, shown) => {
  const dashboard = await openDashboard([asking('one', request('a', content))]);
  await dashboard.press('tab');
  expect(dashboard.screen()).toContain(shown);
  await dashboard.press('y');
  expect(decisions(dashboard)).toEqual([approved('a')]);
});

test('an unknown kind can only be denied', async () => {
  const dashboard = await openDashboard([
    asking('one', request('a', { kind: 'unknown', method: 'new/thing', raw: '{}' })),
  ]);
  await dashboard.press('tab', 'y');
  expect(dashboard.screen()).toContain('This can only be denied.');
  await dashboard.press('n');
  expect(decisions(dashboard)).toMatchObject([{ decision: { type: 'deny' } }]);
});

describe('questions', () => {
  async function ask(...questions: Question[]) {
    const dashboard = await openDashboard([
      asking('one', request('a', { kind: 'form', title: 'Deploy', questions })),
    ]);
    await dashboard.press('tab');
    return dashboard;
  }
  const answered = (...answers: string[][]) => [{ decision: { type: 'answer', answers } }];

  test('are answered in turn by digits, ticks, typing and skipping', async () => {
    const dashboard = await ask(
      question('Where?', ['staging', 'prod']),
      question('What?', ['api', 'web', 'docs'], { multiple: true }),
      question('How many?', [], { typed: 'integer' }),
      question('Note?', [], { typed: 'text', optional: true }),
    );
    const { press, type, wait, screen } = dashboard;
    await press('y');
    expect(screen()).toContain('"Where?" needs an answer.');
    await press('2');
    await type('1322');
    expect(screen()).toContain('3 [x] docs');
    await wait();
    await press('y', 't');
    await type('many\n');
    expect(screen()).toContain('takes a whole number');
    await press('ctrl+u', '3', 'enter', 'y');
    expect(decisions(dashboard)).toMatchObject(answered(['prod'], ['api', 'docs'], ['3'], []));
  });

  test('keep their answers when the person leaves, and can be gone back to', async () => {
    const dashboard = await ask(question('One?', ['a', 'b']), question('Two?', ['c', 'd']));
    await dashboard.press('1', 'escape', 'tab');
    expect(dashboard.screen()).toContain('2/2 Two?');
    await dashboard.press('left', '2', '1');
    expect(decisions(dashboard)).toMatchObject(answered(['b'], ['c']));
  });

  test('leave out a description that only repeats its option', async () => {
    const options = [
      { label: 'red', description: 'red' },
      { label: 'blue', description: 'as the sky' },
    ];
    const { screen } = await ask(question('Colour?', [], { options }));
    expect(screen()).toMatch(/1 red *\n 2 blue {2}as the sky/);
  });

  test('keep a secret off the screen, and out of the drafts and the history', async () => {
    const dashboard = await ask(question('Token?', [], { typed: 'text', secret: true }));
    const { source, press, type, screen } = dashboard;
    await press('t');
    await type('hunter2');
    expect(screen()).toContain('› •••••••');
    await press('enter', 's', 'up');
    expect(decisions(dashboard)).toMatchObject(answered(['hunter2']));
    expect(screen()).not.toContain('hunter2');
    expect(source.paramsOf('draft/save')).toEqual([]);
  });

  test('take a typed number for an option past the ninth', async () => {
    const dashboard = await ask(question('Which?', numbered(12, (number) => `option ${number}`).split('\n')));
    await dashboard.press('t');
    await dashboard.type('11\n');
    expect(decisions(dashboard)).toMatchObject(answered(['option 11']));
  });
});
