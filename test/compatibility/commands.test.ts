import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';

function commandsOf(command, path = 'reeve') {
  return [
    { command, path },
    ...command.commands.flatMap((child) => commandsOf(child, `${path} ${child.name()}`)),
  ];
}
const COMMANDS = commandsOf(createProgram([], () => import('../../components/App.tsx')));

test.each(COMMANDS)('$path has help with an example, and takes --json', ({ command, path }) => {
  const chunks = [];
  command.configureOutput({ writeOut: (text) => chunks.push(text) }).outputHelp();
  expect(chunks.join('')).toMatch(new RegExp(`--json.*Example:\\n  ${path}`, 's'));
});

test('every command, argument, flag and choice that was released is still there', () => {
  const choices = ({ argChoices = [] }) => argChoices.map((choice) => ` = ${choice}`);
  const surface = COMMANDS.flatMap(({ command, path }) => [
    path,
    ...command.registeredArguments.flatMap((argument, index) =>
      ['', ...choices(argument)].map(
        (choice) =>
          `${path} $${index + 1}${argument.required ? '' : '?'}${argument.variadic ? '…' : ''}${choice}`,
      ),
    ),
    ...command.options
      .filter(({ long }) => long !== '--json')
      .flatMap((option) =>
        ['', ...choices(option)].map((choice) => `${path} ${option.flags.replace(/<.*>/, '<>')}${choice}`),
      ),
  ]);
  // Add the lines of what is new by hand. A line that is there is a promise, and stays.
  const promised = readFileSync(join(import.meta.dirname, 'commands.txt'), 'utf8')
    .trimEnd()
    .split('\n');
  // An argument that has become optional, or takes several, still takes all that it took.
  const asPromised = (line) => {
    const kept = [...new Set([/^/, /\?/, /…/, /[?…]/g].map((mark) => line.replace(mark, '')))];
    return kept.some((form) => promised.includes(form))
      ? kept.filter((form) => promised.includes(form))
      : line;
  };
  expect(surface.flatMap(asPromised).sort()).toEqual(promised);
});
