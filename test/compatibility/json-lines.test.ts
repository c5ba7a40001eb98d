import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';
import { expectPromised, fieldsOf } from './promised.ts';

test('every JSON field of the commands that stream, of an edit and of a conflict is still printed', async () => {
  const world = await createWorld({
    work: [[{ edit: 'README', before: 'hello', after: 'theirs' }]],
    job: [[{ run: 'echo hi > made', because: 'why' }]],
  });
  const outputs = new Map<string, string>();
  function start(name: string, ...args: string[]) {
    const running = world.reeve(args);
    outputs.set(name, '');
    running.stdout.on('data', (data) => outputs.set(name, outputs.get(name) + data));
    return running;
  }
  const untilPrinted = (name: string, text: string) => expect.poll(() => outputs.get(name)).toContain(text);

  writeFileSync(join(world.project, 'README'), 'hello\n');
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = A\nemail = a@example.invalid\n');
  for (const command of ['init -b main', 'add .', 'commit -m first']) await world.git(...command.split(' '));
  await world.start('a', 'work', '--worktree', '--approvals', 'strict');
  const followers = [
    start('watch', 'watch', 'a', '--json'),
    start('show', 'show', 'a', '--follow', '--json'),
  ];
  const edit = await world.untilRequest('a');
  outputs.set('inbox', JSON.stringify(edit));
  await untilPrinted('watch', edit.id);
  await world.run('approve', edit.id);
  await world.run('wait', 'a');
  await untilPrinted('watch', '"state":"idle"');
  await untilPrinted('show', '"kind":"text"');

  writeFileSync(join(world.project, 'README'), 'ours\n');
  await world.git('commit', '-am', 'second');
  for (const [name, flags] of Object.entries({ 'merge --dry-run': ['--dry-run'], merge: [] })) {
    const { stdout, exitCode } = await world.reeve(['merge', 'a', ...flags, '--json']);
    expect(exitCode).toBe(3);
    outputs.set(name, JSON.stringify(JSON.parse(stdout)));
  }
  await world.run('rm', 'a');
  await Promise.all(followers);

  const run = start('run', 'run', 'job', '--name', 'job', '--stream', '--wait');
  await untilPrinted('run', '"type":"request"');
  await world.run('approve', (await world.untilRequest('job')).id);
  await run;

  const fields = [...outputs].flatMap(([name, output]) =>
    output
      .trimEnd()
      .split('\n')
      .flatMap((line) => fieldsOf(JSON.parse(line), `${name} `)),
  );
  expectPromised('json-lines.txt', fields);
});
