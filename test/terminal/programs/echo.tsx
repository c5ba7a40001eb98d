// A small full-screen program. It shows its inputs, and each control key tries one thing with the terminal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { Box, Text } from 'ink';
import { Announcer } from '../../../src/terminal/alerts.ts';
import { clipboardOf } from '../../../src/terminal/clipboard.ts';
import type { Terminal } from '../../../src/terminal/terminal.ts';
import { openTerminal } from '../../../src/terminal/tty/open.ts';
import { textWidth } from '../../../src/terminal/width.ts';

const FLOOD_FRAMES = 200;
const terminal = open();
const state = { typed: '', note: 'ready', frame: 0, isBroken: false };

function open(): Terminal {
  try {
    return openTerminal({ mouse: true });
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}

function noise(row: number): string {
  return Array.from({ length: 12 }, (_, n) => Math.sin(state.frame * 999 + row * 13 + n).toFixed(4)).join('');
}

function View() {
  if (state.isBroken) throw new Error('broken view');
  const { columns, rows } = terminal.size;
  return (
    <Box flexDirection="column" width={columns} height={rows} overflow="hidden">
      <Box flexDirection="column" flexShrink={0}>
        <Text wrap="truncate">{`>${state.typed}`}</Text>
        <Text color="green" bold aria-label={`status: ${state.note}`}>{`◆ ${state.note} │ 漢é`}</Text>
        <Text>{`${columns}x${rows} \x1b]0;title\x07\x1b[2Jframe ${state.frame}.`}</Text>
        {state.frame > 0 && <Text>{Array.from({ length: 20 }, (_, row) => noise(row)).join('\n')}</Text>}
      </Box>
    </Box>
  );
}

function draw(change: Partial<typeof state> = {}): void {
  Object.assign(state, change);
  terminal.draw(<View />, { x: 1 + textWidth(state.typed), y: 0 });
}

function flood(): void {
  draw({ frame: state.frame + 1 });
  if (state.frame < FLOOD_FRAMES) {
    setTimeout(flood);
    return;
  }
  writeFileSync('flooded', '');
  terminal.whenShown(() => writeFileSync('shown', ''));
}

async function lendToProgram(): Promise<void> {
  // Not a shell, which holds back a Ctrl+C that comes between two of its commands.
  const script = `console.log('lent'); process.stdin.on('data', (line) => process.exit(line == 'thanks\\n' ? 0 : 1))`;
  const borrow = () => once(spawn(process.execPath, ['-e', script], { stdio: 'inherit' }), 'exit');
  const [code] = await terminal.lend(borrow);
  draw({ note: `back with ${code}` });
}

/** Our copy of a Ctrl+C can be handled after the exit of the borrower that it ended. */
async function interruptLate(): Promise<void> {
  await terminal.lend(async () => {});
  process.kill(process.pid, 'SIGINT');
  await once(process, 'SIGINT');
  draw({ note: 'still here' });
}

async function copyFile(): Promise<void> {
  const { report } = await clipboardOf(terminal, process.env)(readFileSync('to-copy', 'utf8'));
  draw({ note: report });
}

function announce(): void {
  const announcer = new Announcer(terminal, { bell: false, title: true, desktop: true }, process.env);
  announcer.setTitle('běh needs you');
  announcer.announce('běh wants to run a\\b');
}

const actions: Record<string, () => unknown> = {
  'ctrl+c': () => terminal.close(),
  'ctrl+z': () => terminal.suspend(),
  'ctrl+l': () => terminal.redraw(),
  'ctrl+g': lendToProgram,
  'ctrl+b': interruptLate,
  'ctrl+f': flood,
  'ctrl+k': copyFile,
  'ctrl+n': announce,
  'ctrl+e': () => process.exit(7),
  'ctrl+r': () => Promise.reject(new Error('broken promise')),
  'ctrl+v': () => draw({ isBroken: true }),
  'ctrl+t': () => {
    throw new Error('broken handler');
  },
};

terminal.onInput((inputs) => {
  for (const input of inputs) {
    if (input.type === 'paste') draw({ note: `pasted ${JSON.stringify(input.text)}` });
    if (input.type !== 'key') continue;
    const action = actions[input.name];
    if (action) action();
    else draw(input.text === null ? { note: input.name } : { typed: state.typed + input.text });
  }
});
terminal.onResize(draw);
terminal.onEnd(() => writeFileSync('ended', ''));
draw();
terminal.whenShown(() => draw());
