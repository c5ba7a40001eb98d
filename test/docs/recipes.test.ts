import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import type { Scene } from '../../src/demo/model/script.ts';
import { startForge, testWithGh } from '../pull-requests/rig.ts';
import { openPty } from '../rig/pty.ts';
import { hasSshd, startSsh } from '../rig/ssh.ts';
import { createHome } from './home.ts';
import { readSections } from './page.ts';
import { follow } from './steps.ts';

const RECIPES = {
  grants: 'Stop being asked',
  rewind: 'Take back a turn',
  backlog: 'Work through a backlog overnight',
  cron: 'Run a task from cron',
  pullRequest: 'Open a pull request',
  phone: 'Get alerts on a phone, and answer over SSH',
};
const CONFIG = '.config/reeve/config.toml';

const hasJqAndCurl = spawnSync('sh', ['-c', 'command -v jq && command -v curl']).status === 0;
const testWithPhone = test.skipIf(!(hasSshd && hasJqAndCurl) && !process.env.CI);

const FIX_LOGIN: Record<string, Scene> = {
  'Fix the login test, and commit': [
    [{ edit: 'login.js', before: 'broken', after: 'fixed' }],
    [{ run: 'git commit -am "Fix the login test"', because: 'The sandbox keeps .git read-only.' }],
    [{ say: 'Fixed.' }],
  ],
};

/** Hands out a recipe's examples in their order. The test fails if it leaves one out. */
function open(heading: string) {
  const { blocks, steps } = readSections('recipes.md').find((section) => section.heading === heading);
  onTestFinished(({ task }) => {
    if (task.result.state === 'pass') expect(blocks).toEqual([]);
  });
  function next(language: string): string {
    expect(blocks[0]).toMatchObject({ language });
    return blocks.shift().text;
  }
  return { next, steps };
}

test('every recipe has a test here', () => {
  const [, ...recipes] = readSections('recipes.md');
  expect(recipes.map(({ heading }) => heading)).toEqual(Object.values(RECIPES));
});

test('an agent commits without asking, and its turn is taken back and restored', async () => {
  const { sh, record } = await createHome(FIX_LOGIN);
  const grants = open(RECIPES.grants);
  await sh(grants.next('sh'));
  const { cwd } = (await record('fix-login')).session;
  const work = () => sh('cat login.js; git log -1 --format=%s', { cwd });
  expect(await work()).toBe('fixed\nFix the login test');
  expect(await sh(grants.next('sh'))).toContain('git commit -am');
  await sh(grants.next('sh'));
  expect((await record('fix-login')).session.settings).toMatchObject({ approvals: 'granted' });

  const rewind = open(RECIPES.rewind);
  expect(await sh(rewind.next('sh'))).toMatch(/\+fixed.*Rewound turn 1.*The agent forgets/s);
  expect(await work()).toBe('broken\nStart');
  await sh(rewind.next('sh'));
  expect(await work()).toBe('fixed\nFix the login test');
});

test('a checklist lands, a nested task after its parent, and the report says so', async () => {
  const files = { 'Add a cart': 'cart.js', 'Add a checkout page': 'checkout.js', 'Make search': 'search.js' };
  const writeFile: Scene[number] = ({ messages }) => {
    const [, create] = Object.entries(files).find(([task]) => messages.at(-1).includes(task));
    return [{ create, content: 'written\n' }];
  };
  const { sh, append } = await createHome({ '': [writeFile, [{ say: 'GOAL: done' }]] });
  const recipe = open(RECIPES.backlog);
  append('shop/TODO.md', recipe.next('markdown'));

  await sh(recipe.next('sh'));
  const report = await sh(recipe.next('sh'));

  expect(report).toContain('3 landed');
  expect(report.match(/on main as \w+, passed npm test/g)).toHaveLength(3);
  expect(await sh('git ls-files')).toMatch(/cart.js.*checkout.js.*search.js/s);
  expect(await sh('git ls-tree --name-only "$(git log --format=%H -1 -- checkout.js)"')).toContain('cart.js');
});

test("the crontab's line starts Reeve from cron's bare environment, and runs once a day", async () => {
  const { sh, read, root, calls } = await createHome({
    "Sum up yesterday's commits": [[{ say: 'One commit.' }]],
  });
  const recipe = open(RECIPES.cron);
  const [, path, line] = /^PATH=(.+)\n(?:\S+ ){5}(.+)$/.exec(recipe.next('crontab'));
  expect(line, 'Cron ends a command at a bare %.').not.toMatch(/(?<!\\)%/);
  // Midnight must not fall between the calls.
  const TZ = new Date().getUTCHours() < 12 ? 'UTC-6' : 'UTC+6';
  const env = { HOME: root, LOGNAME: 'you', SHELL: '/bin/sh', PATH: path.replace('/home/you', root), TZ };
  const cron = () =>
    sh(`${line.replaceAll('\\%', '%')} || { cat ~/digest.log; exit 1; }`, { cwd: root, env });
  const turns = () => calls.filter(({ purpose }) => purpose === 'turn');

  await cron();
  expect([read('digest.md'), turns().length]).toEqual(['One commit.\n', 1]);
  await cron();
  expect([read('digest.md'), turns().length]).toEqual(['One commit.\n', 1]);
  expect(await sh(recipe.next('sh'), { env })).toContain('done');
});

testWithGh('work becomes a pull request, and the settings for follow-ups load', async () => {
  const { forge, remote, shop, home } = await startForge();
  shop.commit('package.json', '{ "scripts": { "test": "test -s cart.js" } }\n');
  shop.git('push', 'origin', 'main');
  const { sh, append, env } = await createHome({
    'Add a cart': [[{ create: 'cart.js', content: 'cart\n' }], [{ say: 'Added a cart.' }]],
  });
  // These lead git and gh to the stand-in.
  for (const file of ['.gitconfig', '.config/gh/config.yml', '.config/gh/hosts.yml'])
    append(file, readFileSync(join(home, file), 'utf8'));
  const recipe = open(RECIPES.pullRequest);

  expect(await sh(recipe.next('sh'), { cwd: shop.path })).toContain('https://github.com/acme/shop/pull/1');

  expect(forge.pulls).toMatchObject([{ base: 'main' }]);
  expect(remote('show', `${forge.pulls[0].branch}:cart.js`)).toBe('cart');
  await expect.poll(() => sh('reeve ls')).toContain('#1 open');
  append(CONFIG, recipe.next('toml'));
  expect(loadConfig(resolvePaths(env)).pull_requests).toEqual({
    follow_up: ['checks', 'conflicts', 'reviews'],
    max_follow_ups: 3,
  });
});

testWithPhone('an alert is posted, and its request is answered over SSH on a narrow screen', async () => {
  const { sh, append, root, env, untilState, untilModelHears } = await createHome(FIX_LOGIN);
  const recipe = open(RECIPES.phone);
  const push = await startPushService();
  const config = recipe.next('toml');
  expect(config.match(/\w+:\/\/[^/]+/g)).toEqual(['https://push.example.com']);
  append(CONFIG, config.replace('https://push.example.com', push.url));

  await sh('reeve new "Fix the login test, and commit" --name fix-login --agent codex');
  await expect.poll(() => push.texts).toContain(`${recipe.next('text')}\n`);

  const ssh = await startSsh(root, onTestFinished);
  await ssh.addTarget('box');
  function overSsh(lines: string) {
    const login = `env -i HOME='${root}' PATH='${env.PATH}' LANG=C.UTF-8 TERM="$TERM"`;
    const command = `${login} sh -ec '${lines.replaceAll("'", "'\\''")}'`;
    const phone = openPty(join(ssh.bin, 'ssh'), ['-t', 'box', command], { env, columns: 44, rows: 20 });
    onTestFinished(() => phone.close());
    return phone;
  }

  const phone = overSsh(recipe.next('sh'));
  for (const step of recipe.steps) await follow(phone, step);
  expect(await phone.exited).toBe(0);
  await untilState('fix-login', 'idle');
  expect(await sh('git log -1 --format=%s')).toBe('Fix the login test');

  expect(await overSsh(recipe.next('sh')).exited).toBe(0);
  await untilModelHears('Now update the changelog');
});

async function startPushService() {
  const texts: string[] = [];
  const server = createServer(async (request, response) => {
    texts.push(await text(request));
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { texts, url: `http://127.0.0.1:${server.address().port}` };
}
