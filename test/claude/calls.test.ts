import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isExpected } from '../../src/agents/claude/expected-calls.ts';
import { translateToolRequest } from '../../src/agents/claude/formats/requests.ts';
import { mayMatch } from '../../src/agents/claude/rules.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

test("only plain reads in the directory, and what the person's rules cover, are left to a repository's settings", () => {
  const cwd = temporaryDirectory();
  mkdirSync(join(cwd, 'sub'));
  symlinkSync(temporaryDirectory(), join(cwd, 'sub', 'out'));
  const allowance = { rules: ['Bash(npm test *)', 'Bash(make:*)'], directories: [cwd], environment: {} };
  const left = [
    ...['ls -la sub', 'git diff --stat | head -20', 'cd sub && npm test 2>&1 | tail', 'make', 'make all'],
    ...["sed -n '1,20p' a.ts", 'find . -name "*.ts"', 'rg "foo" sub -l 2>/dev/null'],
  ];
  const asked = [
    ...[
      'cat ../x',
      'cat sub/out/x',
      'cat sub/out/../x',
      'cd sub && cat out/x',
      'cat ~/x',
      'grep -f/x a',
      'cd',
    ],
    ...['ls > f', 'ls $(touch f)', 'find . -delete', 'git diff --output=f', 'git push', 'rg --pre sh a'],
    ...['sed -n 1p -i a', 'npm test; touch f', 'npm testing', 'makefile', 'echo \\ 2>&1; touch f'],
  ];
  const isLeft = (command: string) => isExpected({ tool: 'Bash', input: { command }, cwd }, allowance);
  expect([...left, ...asked].filter(isLeft)).toEqual(left);
});

test('an ask rule is found anywhere in a line, and not in its other words', () => {
  const named = ['git push', 'make && git push origin', 'echo $(git push)', 'CI=1 timeout 9 git "push" -f'];
  const others = ['git commit -m "push it"', 'git pushed', 'legit push'];
  const isNamed = (command: string) =>
    mayMatch('Bash(git push *)', { tool: 'Bash', input: { command }, cwd: '/' });
  expect([...named, ...others].filter(isNamed)).toEqual(named);
});

test('a PowerShell line is a command, and a new host for the sandbox is a request of its own', () => {
  const contentOf = (tool: string, input: Record<string, unknown>) =>
    translateToolRequest({ tool, input, cwd: '/', grounds: {} }).content;
  expect(contentOf('PowerShell', { command: 'Get-Date', timeout: 1 })).toMatchObject({
    kind: 'command',
    extras: [],
  });
  expect(contentOf('SandboxNetworkAccess', { host: 'example.invalid' })).toMatchObject({
    kind: 'domain',
    domain: 'example.invalid',
    extras: [],
  });
});
