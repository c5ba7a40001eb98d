import { expect, onTestFinished, test } from 'vitest';
import { revealBeyondAscii } from '../../src/terminal/clean.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { entry, proposal, serveGrants } from './rig/grants.ts';
import { asking, CWD, command, numbered } from './rig/samples.ts';

async function openForm(line = 'npm test auth', size: [number, number] = [100, 30]) {
  const past = [entry(2, 'npm test auth'), entry(1, 'npm test cart')];
  const dashboard = await openDashboard([asking('one', command('a', line))], {
    size,
    prepare: (source) => serveGrants(source, proposal('one', line), past),
  });
  await dashboard.press('tab', 'p');
  return dashboard;
}

test('p proposes the narrowest grant, says what it allows, and y in the review makes it', async () => {
  const { source, press, screen } = await openForm();
  expect(screen()).toContain('Allows: run npm test auth');
  expect(screen()).toContain("may run outside the agent's sandbox");
  await press('enter');
  expect(screen()).toContain('$ npm test auth');
  await press('y');
  expect(source.paramsOf('grant/add')).toEqual([proposal('one', 'npm test auth')]);
  expect(screen()).toContain('Granted: run npm test auth');
});

test('a command is widened to a prefix for the directory, and the past shows what that covers', async () => {
  const { source, press, type, screen } = await openForm();
  expect(screen()).toContain('covered 1 of 2 past requests');
  await press('right', 'tab', 'ctrl+w');
  expect(screen()).toMatch(/covered 2 of 2 past requests[\s\S]*npm test cart/);
  await press('tab', 'right', 'tab', 'ctrl+u');
  await type('45m');
  await press('tab', 'backspace', 'tab', 'ctrl+u', 'enter', 'y');
  expect(source.paramsOf('grant/add')).toEqual([
    { cover: { type: 'prefix', command: 'npm test' }, dir: CWD, forMs: 2_700_000, uses: 2, pins: [] },
  ]);
});

test('the review lists the other waiting requests that the grant covers, also one that comes late', async () => {
  const { source, press, wait, screen } = await openForm();
  await press('right', 'tab', 'ctrl+w', 'enter');
  expect(screen()).not.toContain('other waiting request');
  for (const request of [command('b', 'npm test cart'), command('c', 'rm -r build')])
    source.change({ type: 'request-opened', session: 'one', request: { ...request, session: 'one' } });
  await wait();
  expect(screen()).toMatch(/covers 1 other waiting request:\s+\+ one: .*npm test cart/);
});

test('the review says so if the grant no longer covers the request that it was made from', async () => {
  const { press, type, screen } = await openForm();
  await press('enter');
  expect(screen()).not.toContain('does not cover');
  await press('escape', 'tab');
  await type(' --watch');
  await press('enter');
  expect(screen()).toContain('It does not cover that request, which stays open.');
});

test.each(['0', '100001'])('%s uses are refused before the review', async (uses) => {
  const { press, type, screen } = await openForm();
  await press('tab', 'tab', 'tab', 'tab', 'ctrl+u');
  await type(uses);
  await press('enter');
  expect(screen()).toContain('uses: give a whole number from 1 to 100000');
});

test('Esc keeps the form for as long as its request is open', async () => {
  const { source, press, type, screen } = await openForm();
  await press('right', 'tab', 'tab', 'tab', 'ctrl+u');
  await type('45m');
  await press('escape');
  expect(screen()).not.toContain('New grant');
  await press('p', 'enter', 'y');
  expect(source.paramsOf('grant/add')).toMatchObject([{ cover: { type: 'prefix' }, forMs: 2_700_000 }]);
});

test('an empty glob is refused on its own field', async () => {
  const proposed = { ...proposal('one', ''), cover: { type: 'edit', glob: 'src/*' } } as const;
  const { press, screen } = await openDashboard([asking('one', command('a'))], {
    prepare: (source) => serveGrants(source, proposed),
  });
  await press('tab', 'p', 'up', 'ctrl+u', 'down', 'enter');
  expect(screen()).toMatch(/▸ glob[\s\S]*glob: this cannot be empty/);
});

test('a deny grant has no uses and no pins', async () => {
  const { source, press } = await openForm();
  await press('up', 'right', 'enter', 'y');
  const { cover, forMs } = proposal('one', 'npm test auth');
  expect(source.paramsOf('grant/add')).toEqual([{ deny: true, cover, session: 'one', forMs }]);
});

test('a refusal keeps the form, on the field at fault', async () => {
  const { source, press, screen } = await openForm();
  source.fail('grant/add', 'pin: package.json is not a file.');
  await press('enter', 'y');
  expect(screen()).toMatch(/▸ pins +package\.json[\s\S]*pin: package\.json is not a file/);
  await press('up', 'up', 'x', 'down', 'enter');
  expect(screen()).toMatch(/▸ for +2hx[\s\S]*for: "2hx" is not a duration/);
});

test('neither Enter, nor prose, nor a held or hasty key makes a grant', async () => {
  const { source, hold, type, wait, press, send, screen } = await openForm();
  await hold('enter');
  expect(screen()).toContain('Make this grant?');
  await type('yes you may\n');
  await wait();
  await press('escape');
  send('enter');
  await wait(100);
  await hold('y');
  expect(source.deeds()).toEqual([]);
});

test('in a small window, the grant is made only after paging through all of it', async () => {
  const { source, press, screen } = await openForm(
    numbered(6, (step) => `make step-${step}`),
    [40, 12],
  );
  await press('enter', 'G', 'y');
  expect(screen()).toContain('Read to the end first');
  expect(source.deeds()).toEqual([]);
  await press(...' '.repeat(4), 'y');
  expect(source.deeds()).toEqual(['grant/add']);
});

test('the form outlasts its request, and stops promising to answer it', async () => {
  const { source, press, wait, screen } = await openForm();
  await press('enter');
  source.change({ type: 'request-closed', session: 'one', id: 'a' });
  await wait();
  expect(screen()).toContain('Make this grant?');
  expect(screen()).not.toContain('You were asked');
});

test.each([1, 8, 30])('why a request of %i lines was asked can change under a waiting y', async (lines) => {
  const open = command(
    'a',
    numbered(lines, (step) => `make ${step}`),
  );
  const { source, press, send, wait } = await openDashboard([asking('one', open)], { size: [40, 12] });
  await press('tab', 'enter', 'G');
  send('y');
  const whyAsked = { grant: 'g1', text: 'The grant to run make did not apply: it is used up.' };
  source.change({ type: 'request-explained', session: 'one', id: 'a', whyAsked });
  await wait();
  expect(source.deeds()).toEqual(['request/decide']);
});

test('the bar says why the person was asked, after a long request too', async () => {
  const whyAsked = { grant: 'g1', text: 'It is used up.' };
  const [short, long] = [command('a'), command('b', numbered(60, String))];
  const { press, screen } = await openDashboard([
    asking('one', { ...short, whyAsked }, { ...long, whyAsked }),
  ]);
  expect(screen()).toContain('? It is used up.');
  await press('tab', 'j', 'G');
  expect(screen()).toMatch(/> 60\n.*\n \? It is used up\./);
});

test('without Unicode, a request and its grant show lookalikes as escapes', async () => {
  revealBeyondAscii(true);
  onTestFinished(() => revealBeyondAscii(false));
  const { press, screen } = await openForm('echo ‘a; b’');
  await press('enter');
  expect(screen()).toContain('allow run echo \\u2018a; b\\u2019');
  await press('escape', 'escape');
  expect(screen()).toContain('$ echo \\u2018a; b\\u2019');
});

test('the widest scope is always in the repository, which needs no time and no uses', async () => {
  const { source, press, screen } = await openForm();
  await press('tab', 'tab', 'left');
  expect(screen()).toMatch(/▸ scope +always in repository .*\n +pins /);
  await press('enter');
  expect(screen()).toMatch(/in +all sessions in the repository .*\n +for +always, until you revoke it/);
  await press('y');
  const { cover, pins } = proposal('one', 'npm test auth');
  expect(source.paramsOf('grant/add')).toEqual([{ cover, repo: CWD, always: true, pins }]);
});
