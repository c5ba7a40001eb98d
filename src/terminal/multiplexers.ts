/** Getting a sequence past tmux and GNU screen, which drop those that they do not know. */

import { abilitiesOf } from './modes.ts';
import type { Multiplexer, Terminal } from './terminal.ts';

/** Screen drops a longer string: past 256 bytes in old versions, and 768 since. */
const SCREEN_PIECE = 200;

/** Those between Reeve and the person's terminal, the nearest first. */
export function multiplexersOf(terminal: Terminal, environment: NodeJS.ProcessEnv): Multiplexer[] {
  const { TMUX, STY } = environment;
  const named: Multiplexer[] = [...(TMUX ? (['tmux'] as const) : []), ...(STY ? (['screen'] as const) : [])];
  const nearest = terminal.multiplexer ?? named[0] ?? (abilitiesOf(environment).tmux ? 'tmux' : undefined);
  return nearest ? [nearest, ...named.filter((other) => other !== nearest)] : [];
}

export function passedThrough(multiplexers: readonly Multiplexer[], sequence: string): string {
  return multiplexers.reduceRight(
    (inner, multiplexer) => (multiplexer === 'tmux' ? throughTmux(inner) : throughScreen(inner)),
    sequence,
  );
}

function throughTmux(sequence: string): string {
  return `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;
}

/** The sequence's own terminator would end the wrapping, so its two characters go in different pieces. */
function throughScreen(sequence: string): string {
  return sequence
    .split(/(?=\\)/)
    .flatMap((part) => part.match(new RegExp(`.{1,${SCREEN_PIECE}}`, 'gs')) ?? [])
    .map((piece) => `\x1bP${piece}\x1b\\`)
    .join('');
}
