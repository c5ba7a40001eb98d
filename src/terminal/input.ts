/** What the person did, as decoded from the terminal's bytes. `at` is when the bytes arrived, by `Date.now()`. */
export type Input = Key | Paste | Mouse | FocusReport;

export interface Key {
  type: 'key';
  /**
   * A printable key is its character: `a`, `N`, `?`, `한`. Others are `space`, `enter`, `tab`, `escape`,
   * `backspace`, `delete`, `insert`, `up`, `down`, `left`, `right`, `home`, `end`, `pageup`, `pagedown`
   * and `f1` to `f12`. Modifiers go in front, in this order: `ctrl+alt+shift+left`. LF is `ctrl+j`.
   */
  name: string;
  /** What it types, if anything. */
  text: string | null;
  /** The key under the finger, if that has another name on a US layout without Caps Lock: `s` for `ы`. */
  base?: string;
  /** Where `base` is only a guess: the key that has this letter on another layout of its script. */
  rival?: string;
  /** Set where the terminal tells Caps Lock from Shift. Most send the same capital for both. */
  capsLock?: boolean;
  at: number;
}

export interface Paste {
  type: 'paste';
  /** Line breaks are LF. Otherwise as it came: not cleaned. */
  text: string;
  /** The paste was too long, and this is only its start. */
  truncated?: true;
  at: number;
}

/** Cells count from 0. */
export interface Mouse {
  type: 'mouse';
  action: 'click' | 'wheel-up' | 'wheel-down';
  x: number;
  y: number;
  at: number;
}

export interface FocusReport {
  type: 'focus';
  focused: boolean;
  at: number;
}
