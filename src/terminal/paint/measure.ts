import { sizeOf } from './cells.ts';

/** Stands in for Ink's `measure-text`, which would keep the last thousands of texts, each a whole pane. */
export default function measureText(text: string): { width: number; height: number } {
  return text === '' ? { width: 0, height: 0 } : sizeOf(text);
}
