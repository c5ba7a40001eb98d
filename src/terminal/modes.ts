/** What the environment says about the terminal. */
export interface Abilities {
  color: boolean;
  unicode: boolean;
  tmux: boolean;
  screenReader: boolean;
}

export function abilitiesOf(env: NodeJS.ProcessEnv): Abilities {
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG;
  return {
    color: !env.NO_COLOR,
    // Containers and some SSH servers set no locale at all, while the terminal speaks UTF-8.
    unicode: !locale || /utf-?8/i.test(locale),
    // Only TERM survives an SSH hop from inside tmux.
    tmux: Boolean(env.TMUX) || /^(tmux|screen)/.test(env.TERM ?? ''),
    screenReader: env.INK_SCREEN_READER === 'true',
  };
}

type Mode = readonly [on: string, off: string];

const ALTERNATE_SCREEN: Mode = ['\x1b[?1049h', '\x1b[?1049l'];
const HIDDEN_CURSOR: Mode = ['\x1b[?25l', '\x1b[?25h'];
/** A glyph that the terminal draws wider than we reckon must not spill into the next row. */
const NO_WRAP: Mode = ['\x1b[?7l', '\x1b[?7h'];
const BRACKETED_PASTE: Mode = ['\x1b[?2004h', '\x1b[?2004l'];
const FOCUS_REPORTS: Mode = ['\x1b[?1004h', '\x1b[?1004l'];
const SGR_MOUSE: Mode = ['\x1b[?1000h\x1b[?1006h', '\x1b[?1006l\x1b[?1000l'];
/**
 * Unambiguous keys, with their base layout. The query tells the decoder whether it took effect.
 * Text still comes as text: a lost connection leaves the mode on, and the person must be able to type `reset`.
 */
const KITTY_KEYS: Mode = ['\x1b[>5u\x1b[?u', '\x1b[<u'];
/** tmux ignores the kitty request, and passes Shift+Enter on only after this one. */
const MODIFY_OTHER_KEYS: Mode = ['\x1b[>4;2m', '\x1b[>4;0m'];
/** tmux and GNU screen set the same TERM and inherit each other's variables, but answer this differently. */
const WHICH_TERMINAL: Mode = ['\x1b[>c', ''];
/** Undoes whatever half a frame may have left on: a synchronized update, a style, a scroll region. */
const END_FRAME = '\x1b[?2026l\x1b[m\x1b[r';

/** The sequences that take the terminal, and that give it back as it was. */
export function modeSequences(wanted: { mouse: boolean; tmux: boolean }): { enter: string; leave: string } {
  // Kitty keeps its flags for each screen, so they are set inside the alternate one.
  const modes = [ALTERNATE_SCREEN, HIDDEN_CURSOR, NO_WRAP, BRACKETED_PASTE, FOCUS_REPORTS, KITTY_KEYS];
  if (wanted.tmux) modes.push(MODIFY_OTHER_KEYS, WHICH_TERMINAL);
  if (wanted.mouse) modes.push(SGR_MOUSE);
  const offs = modes.map(([, off]) => off).reverse();
  return { enter: modes.map(([on]) => on).join(''), leave: END_FRAME + offs.join('') };
}
