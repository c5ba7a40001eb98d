/** A night's work by the real agents, under a supervisor that is killed for real. */
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import type { Act, ModelCall } from '../../src/demo/model/script.ts';
import { testWithSandbox } from '../rig/sandbox.ts';
import { createWorld, gate } from '../rig/world.ts';

/** Each command does the same when it is run again, and does the right thing once main has been brought in. */
const TASKS: Record<string, { agent: string; run: string; after?: string[]; keys?: string }> = {
  rename: { agent: 'codex', run: 'echo "welcome() { :; }" > lib.sh; echo welcome > old.use' },
  caller: { agent: 'claude', run: 'grep -o "^[a-z]*" lib.sh > new.use' },
  cart: { agent: 'opencode', run: 'echo cart > cart.txt' },
  red: { agent: 'claude', run: 'echo red > colours.txt' },
  blue: { agent: 'codex', run: 'grep -x red colours.txt > new; echo blue >> new; mv new colours.txt' },
  hopeless: { agent: 'codex', run: 'echo missing > bad.use', keys: 'budget_turns = 2' },
  orphan: { agent: 'claude', run: 'touch orphan.txt', after: ['hopeless'] },
  limited: { agent: 'metered', run: 'echo limited > limited.txt' },
  checkout: {
    agent: 'claude',
    run: 'cat cart.txt new.use colours.txt limited.txt > checkout.txt',
    after: ['cart', 'caller', 'blue', 'limited'],
  },
  mail: { agent: 'codex', run: 'cp checkout.txt mail.txt', after: ['checkout'] },
  bill: { agent: 'claude', run: 'cp checkout.txt bill.txt', after: ['checkout'] },
  ship: { agent: 'opencode', run: 'cp checkout.txt ship.txt', after: ['checkout'] },
};

const BACKLOG = `id = "night"
cwd = "project"
parallel = 3

[defaults]
check = "sh check.sh"
land = "merge"
${Object.entries(TASKS)
  .map(
    ([id, { agent, after = [], keys = '' }]) =>
      `[[tasks]]\nid = "${id}"\nprompt = "Do the ${id} task."\nagent = "${agent}"\nafter = ${JSON.stringify(after)}\n${keys}`,
  )
  .join('\n')}`;

/** The repository's check holds the landing of checkout, so that a supervisor can be killed in the middle of it. */
const CONFIG = `[backlog]
min_free_memory_mb = 0

[profiles.metered]
agent = "codex"
env = { ACCOUNT = "metered" }
fallback = "claude"

[landing]
sandbox = false
checks = "test ! -e checkout.txt || { touch ~/checking; until [ -e ~/go-on ]; do sleep 0.05; done; }"
`;

testWithSandbox(
  'twelve tasks get through a conflict, a red merge, a spent budget, a usage limit, two kills and a restart',
  { timeout: 900_000 },
  async () => {
    const gates = Object.fromEntries(Object.keys(TASKS).map((id) => [id, gate()]));
    const release = (...ids: string[]) => ids.map((id) => gates[id].open());
    const asked: (ModelCall & { task: string; at: number })[] = [];
    const reply = (acts: (task: string) => Act[]) => (call: ModelCall) => {
      const task = /Do the (\w+) task\./.exec(call.messages.join())?.[1];
      if (!task || call.purpose !== 'turn') return [{ say: 'OK' }];
      asked.push({ ...call, task, at: Date.now() });
      const isAtLimit = task === 'limited' && !call.messages.join().includes('Take over this work');
      return isAtLimit ? [{ fail: 429, resetsAt: Date.now() + 3_600_000 }] : acts(task);
    };
    const work = reply((task) => [{ until: gates[task].until }, { run: TASKS[task].run }]);
    const world = await createWorld({ '': [work, ...Array(10).fill(reply(() => [{ say: 'GOAL: done' }]))] });
    onTestFinished(() => void release(...Object.keys(TASKS)));
    world.configure(CONFIG);
    const files = {
      '../.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n',
      '../night.toml': BACKLOG,
      'lib.sh': 'greet() { :; }\n',
      'old.use': 'greet\n',
      'colours.txt': 'none\n',
      'check.sh': 'set -e; . ./lib.sh; for use in *.use; do . ./$use; done; ! grep "^<<<" colours.txt\n',
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(world.project, name), text);
    const git = async (line: string) => (await world.git(...line.split(' '))).stdout;
    for (const line of ['init -b main', 'add .', 'commit -m Start']) await git(line);

    const tasks = async () => (await world.call('backlog/list', {}))[0].tasks;
    const patiently = { timeout: 240_000, interval: 200 };
    const untilTask = (id: string, state: string) =>
      expect
        .poll(async () => (await tasks()).find((task) => task.id === id), patiently)
        .toMatchObject({ state });
    async function untilAtModel(...ids: string[]) {
      await expect.poll(() => asked.map(({ task }) => task), patiently).toEqual(expect.arrayContaining(ids));
      for (const id of ids) await expect.poll(async () => (await world.record(id)).outbox).toEqual([]);
    }

    // The person's part ends with these two. The rest only sets the moments of what goes wrong.
    await world.run('backlog', 'load', '../night.toml');
    const waiting = world.reeve(['backlog', 'wait', '--json']);

    await untilAtModel('rename', 'caller', 'cart');
    await world.killSupervisor();
    release('rename', 'cart', 'hopeless', 'orphan', 'limited', 'checkout');
    await untilTask('rename', 'done');
    release('caller');
    await untilAtModel('red', 'blue');
    release('red');
    await untilTask('red', 'done');
    release('blue');

    await untilTask('orphan', 'skipped');
    await expect.poll(() => existsSync(join(world.root, 'checking')), patiently).toBe(true);
    await world.killSupervisor();
    writeFileSync(join(world.root, 'go-on'), '');

    await untilAtModel('mail', 'bill', 'ship');
    const restart = world.reeve(['daemon', 'restart']);
    await Promise.race([restart, new Promise((resolve) => restart.stderr.once('data', resolve))]);
    release('mail', 'bill', 'ship');
    expect((await restart).exitCode).toBe(0);

    const { stdout, stderr, exitCode } = await waiting;
    const ended = Object.fromEntries(JSON.parse(stdout).map((task) => [task.id, task]));
    const landed = Object.keys(TASKS).filter((id) => id !== 'hopeless' && id !== 'orphan');
    expect(ended, stderr).toMatchObject({
      ...Object.fromEntries(landed.map((id) => [id, { state: 'done', reason: null }])),
      hopeless: { state: 'failed', reason: expect.stringMatching(/budget of turns/), commit: null },
      orphan: { state: 'skipped', reason: expect.stringContaining('hopeless'), session: null },
    });
    expect(exitCode).toBe(1);
    for (const name of ['mail', 'bill', 'ship'])
      expect(world.file(`${name}.txt`)).toBe('cart\nwelcome\nred\nblue\nlimited\n');

    const heardBy = (id: string) => asked.findLast(({ task }) => task === id).messages.join('\n');
    expect(heardBy('blue')).toMatch(/conflict.*colours.txt/is);
    expect(heardBy('caller')).toMatch(/greet: (command )?not found/);
    expect((await world.record('limited')).session.fallbacks).toMatchObject([
      { from: 'metered', to: 'claude' },
    ]);

    // None ran twice: one session and one conversation each, in which it was given its task once.
    const { records } = await world.call('overview/read', {});
    expect(records.map(({ session }) => session.name).sort()).toEqual([...landed, 'hopeless'].sort());
    for (const id of [...landed, 'hopeless']) {
      const conversations = new Set(asked.flatMap((call) => (call.task === id ? call.conversation : [])));
      expect([id, conversations.size]).toEqual([id, id === 'limited' ? 2 : 1]);
      if (id !== 'limited') expect(heardBy(id).split('Work on this goal until'), id).toHaveLength(2);
    }

    const underWay = (at: number) =>
      Object.keys(TASKS).filter(
        (id) => ended[id].session && ended[id].startedAt <= at && at < ended[id].endedAt,
      );
    expect(Math.max(...landed.map((id) => underWay(ended[id].startedAt).length))).toBe(3);
    for (const { task, at } of asked) expect(underWay(at)).toContain(task);

    const everAt = (await git('reflog --format=%H main')).split('\n');
    expect(everAt.slice(0, -1).sort()).toEqual(landed.map((id) => ended[id].commit).sort());
    for (const commit of everAt) {
      await git(`checkout --detach ${commit}`);
      await execa('sh', ['check.sh'], { cwd: world.project });
    }
  },
);
