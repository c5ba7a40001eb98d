import { type Style, span } from '../../terminal/styled.ts';

/** The terminal's own colours, each with one meaning. A symbol or a word always says the same. */
export const theme = {
  /** Waits for the person. */
  attention: { color: 'yellow' },
  /** Under way. */
  working: { color: 'cyan' },
  /** Succeeded, or was added. */
  good: { color: 'green' },
  /** Failed, or was removed. */
  bad: { color: 'red' },
  /** The person's own words and keys. */
  person: { color: 'magenta' },
  /** Code and links. */
  code: { color: 'blue' },
  /** What the person searched for. */
  match: { color: 'magenta', inverse: true },
  /** The words that differ in a changed line. */
  changed: { bold: true, underline: true },
  quiet: { dim: true },
  strong: { bold: true },
} as const satisfies Record<string, Style>;

/** Stands between the facts of one row. */
export const DOT = span(' · ', theme.quiet);
