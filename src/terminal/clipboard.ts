/** The clipboard of the machine that the person sits at: through OSC 52, through tmux, and by a program if that is this one. */

import { copyToDesktop, copyToTmux, type TmuxClient } from './clipboard-programs.ts';
import { multiplexersOf, passedThrough } from './multiplexers.ts';
import { firstBytes, operatingSystemCommand } from './osc.ts';
import type { Multiplexer, Terminal } from './terminal.ts';

/** Keeps the whole sequence under 100,000 bytes, past which some terminals drop it. */
export const CLIPBOARD_BYTES = 72 * 1024;

/** `report` is for the person. `isWhole` is false if the text, or a part of it, is known not to have arrived. */
export type Copy = (text: string) => Promise<{ isWhole: boolean; report: string }>;

const TAKES_OSC_52 = /kitty|foot|ghostty|wezterm|alacritty/i;

export function clipboardOf(terminal: Terminal, environment: NodeJS.ProcessEnv): Copy {
  return async (text) => {
    const sent = firstBytes(text, CLIPBOARD_BYTES);
    const tmux = await copyToTmux(sent, environment);
    const between = multiplexersOn(multiplexersOf(terminal, environment), tmux);
    const sequence = operatingSystemCommand(`52;c;${Buffer.from(sent).toString('base64')}`);
    // tmux takes the first with `set-clipboard on`, and the second with `allow-passthrough`.
    if (between[0] === 'tmux') terminal.send(sequence);
    terminal.send(passedThrough(between, sequence));

    const lines = text.split('\n').length;
    const copied = `Copied ${lines} ${lines === 1 ? 'line' : 'lines'}.`;
    if (await copyToDesktop(text, environment)) return { isWhole: true, report: copied };
    const obstacle = tmux
      ? obstacleBeyond(tmux, between)
      : between.length > 0
        ? null
        : obstacleIn(environment);
    if (obstacle) {
      const outcome = tmux ? "Copied only to tmux's buffer" : 'Cannot copy';
      return { isWhole: false, report: `${outcome}: ${obstacle}` };
    }
    if (sent.length < text.length)
      return {
        isWhole: false,
        report: `Copied only the first ${CLIPBOARD_BYTES / 1024} KiB. The pager has it all.`,
      };
    // No terminal says whether it took it, and several refuse until they are told otherwise.
    const isSure = TAKES_OSC_52.test(tmux?.term ?? `${environment.TERM} ${environment.TERM_PROGRAM}`);
    return {
      isWhole: true,
      report: isSure ? copied : `${copied} If nothing pastes, allow OSC 52 in your terminal.`,
    };
  };
}

/** Variables date from when tmux started. It knows itself whether it is now shown in a screen. */
function multiplexersOn(named: Multiplexer[], tmux: TmuxClient | null): Multiplexer[] {
  return tmux && named[0] === 'tmux' && !tmux.term.startsWith('screen') ? ['tmux'] : named;
}

function obstacleBeyond(tmux: TmuxClient, between: Multiplexer[]): string | null {
  const obstacle = obstacleIn({ TERM: tmux.term });
  if (obstacle || tmux.allowsPassthrough) return obstacle;
  if (tmux.term.startsWith('screen') && between.at(-1) === 'screen')
    return 'to get past screen, run `tmux set -g allow-passthrough on`.';
  return tmux.setsClipboard ? null : 'for the clipboard, run `tmux set -g allow-passthrough on`.';
}

/** Of the terminals that are known to have no OSC 52. */
function obstacleIn({ TERM = '', TERM_PROGRAM, VTE_VERSION }: NodeJS.ProcessEnv): string | null {
  if (/^(linux|vt\d|cons\d)/.test(TERM)) return 'a console has no clipboard. Export the transcript instead.';
  // One that was started from such a terminal inherits its variables.
  const isOther = TAKES_OSC_52.test(TERM) || (TERM_PROGRAM && !/^(Apple_Terminal|kgx)$/.test(TERM_PROGRAM));
  if (isOther || !(TERM_PROGRAM || VTE_VERSION)) return null;
  const cure = VTE_VERSION ? 'Install wl-copy or xclip, or select it' : 'Select it';
  return `this terminal takes no text from programs. ${cure} in the pager.`;
}
