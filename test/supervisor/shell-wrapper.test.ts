import { expect, test } from 'vitest';
import { unwrapShell } from '../../src/system/shell-wrapper.ts';

test.each([
  ["/bin/bash -lc 'npm test && ls'", 'npm test && ls'],
  ['/usr/bin/zsh -c ls', 'ls'],
  [`/bin/sh -c "echo \\"a\\" 'b' "'$HOME'`, `echo "a" 'b' $HOME`],
])('%s shows its script', (wrapped, script) => {
  expect(unwrapShell(wrapped)).toBe(script);
});

test.each([
  "./bash -c 'ls'",
  "/tmp/bin/bash -c 'ls'",
  "/bin/bash -c 'ls' extra",
  "/bin/bash -c 'ls'; touch x",
  "/bin/bash -c 'ls' > x",
  `/bin/sh -c "ls '"*"'"`,
  "A=1 /bin/bash -c 'ls'",
  '/bin/bash -c "$(touch x)"',
  "/bin/bash -c 'unclosed",
])('%s is shown whole', (command) => {
  expect(unwrapShell(command)).toBe(command);
});
