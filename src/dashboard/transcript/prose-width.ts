/** On a longer row the eye loses its way back to the start. Code, tables, diffs and output take the whole width. */
const PROSE_COLUMNS = 120;

export function proseWidth(width: number): number {
  return Math.min(width, PROSE_COLUMNS);
}
