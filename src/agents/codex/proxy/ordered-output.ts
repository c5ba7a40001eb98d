import type { Writable } from 'node:stream';
import { LIMITS } from '../../../model/limits.ts';

const LINE_FEED = Buffer.from('\n');
/** Roughly what holding a line costs beyond its bytes, so that a flood of short ones is bounded too. */
const OVERHEAD_BYTES = 1024;

/** Resolves once the line is out of our hands. A broken stream reports that itself. */
export function writeLine(output: Writable, line: Buffer): Promise<void> {
  return new Promise((resolve) => output.write(Buffer.concat([line, LINE_FEED]), () => resolve()));
}

/**
 * Keeps lines in order while one of them waits for a decision. Its writer may run some way ahead,
 * and so learns if that request is withdrawn meanwhile.
 */
export class OrderedOutput {
  private last: Promise<void> = Promise.resolve();
  private heldBytes = 0;

  constructor(private readonly output: Writable) {}

  /** Resolves when there is room for another line. */
  async add(line: Buffer, isWanted: boolean | Promise<boolean>): Promise<void> {
    const size = line.length + OVERHEAD_BYTES;
    this.heldBytes += size;
    this.last = this.last.then(async () => {
      if (await isWanted) await writeLine(this.output, line);
      this.heldBytes -= size;
    });
    if (this.heldBytes > LIMITS.clientBacklogBytes) await this.last;
  }

  flushed(): Promise<void> {
    return this.last;
  }
}
