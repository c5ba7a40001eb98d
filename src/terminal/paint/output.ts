/** The cells that may be painted; `x2` and `y2` lie just outside. */
export interface Clip {
  x1: number;
  x2: number;
  y1: number;
  y2: number;
}

export type Transformer = (line: string, index: number) => string;

/** One piece of text that Ink has laid out. Later strokes cover earlier ones. */
export interface Stroke {
  x: number;
  y: number;
  text: string;
  transformers: readonly Transformer[];
  clip: Clip;
}

export const UNCLIPPED: Clip = { x1: -Infinity, x2: Infinity, y1: -Infinity, y2: Infinity };

/** Ink makes its own instances and passes on only strings, so the frame is handed over here. */
let finished: Stroke[] | null = null;

/** The frame that Ink has just rendered, or null if it runs with its own `Output`. */
export function takeStrokes(): Stroke[] | null {
  const strokes = finished;
  finished = null;
  return strokes;
}

/** Stands in for Ink's `Output`. It only records, so that a frame that is dropped is never painted. */
export default class Output {
  readonly width: number;
  readonly height: number;
  private readonly strokes: Stroke[] = [];
  private readonly clips: Clip[];

  constructor({ width, height }: { width: number; height: number }) {
    this.width = width;
    this.height = height;
    this.clips = [{ ...UNCLIPPED, y2: height }];
  }

  write(x: number, y: number, text: string, { transformers }: { transformers: Transformer[] }): void {
    this.strokes.push({ x, y, text, transformers, clip: this.clips.at(-1) ?? UNCLIPPED });
  }

  clip({ x1 = -Infinity, x2 = Infinity, y1 = -Infinity, y2 = Infinity }: Partial<Clip>): void {
    const outer = this.clips.at(-1) ?? UNCLIPPED;
    this.clips.push({
      x1: Math.max(x1, outer.x1),
      x2: Math.min(x2, outer.x2),
      y1: Math.max(y1, outer.y1),
      y2: Math.min(y2, outer.y2),
    });
  }

  unclip(): void {
    this.clips.pop();
  }

  get(): { output: string; height: number } {
    finished = this.strokes;
    return { output: '', height: this.height };
  }
}
