/** The clipboard of the machine that the person sits at, through OSC 52. */
import { firstBytes, operatingSystemCommand, throughTmux } from './osc.ts';
import type { Terminal } from './terminal.ts';

/** Keeps the whole sequence under 100,000 bytes, past which some terminals drop it. */
export const CLIPBOARD_BYTES = 72 * 1024;

/** Says how much was sent. No terminal says whether it took it. */
export type Copy = (text: string) => 'whole' | 'start';

export function clipboardOf(terminal: Terminal, environment: NodeJS.ProcessEnv): Copy {
  return (text) => {
    const sent = firstBytes(text, CLIPBOARD_BYTES);
    const sequence = operatingSystemCommand(`52;c;${Buffer.from(sent).toString('base64')}`);
    // tmux takes the first with `set-clipboard on`, and the second with `allow-passthrough`.
    terminal.send(sequence + (throughTmux(sequence, environment) ?? ''));
    return sent.length === text.length ? 'whole' : 'start';
  };
}
