import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { LIMITS } from '../../../model/limits.ts';
import { parseJson } from '../../../system/json.ts';

const LINE_FEED = 0x0a;
/** Read at one time, and so also how far from its end a file is taken up. */
const MOST_BYTES = 8 * 1024 * 1024;

/** Follows a file of JSON lines that another process appends to, and that may not be there yet. */
export class Tail {
  private offset: number;
  private unfinished = Buffer.alloc(0);

  constructor(private readonly path: string) {
    this.offset = Math.max(0, this.size - MOST_BYTES);
  }

  /** The values of the lines that were finished since the last call. */
  read(): unknown[] {
    const { size } = this;
    this.offset = Math.min(this.offset, size);
    if (size === this.offset) return [];
    const bytes = Buffer.concat([this.unfinished, this.take(Math.min(MOST_BYTES, size - this.offset))]);
    const end = bytes.lastIndexOf(LINE_FEED) + 1;
    this.unfinished = Buffer.from(
      bytes.subarray(bytes.length - end > LIMITS.agentRecordBytes ? bytes.length : end),
    );
    return bytes.toString('utf8', 0, end).split('\n').filter(Boolean).map(parseJson);
  }

  private get size(): number {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : 0;
  }

  private take(length: number): Buffer {
    const buffer = Buffer.alloc(length);
    const descriptor = openSync(this.path, 'r');
    try {
      const count = readSync(descriptor, buffer, 0, length, this.offset);
      this.offset += count;
      return buffer.subarray(0, count);
    } finally {
      closeSync(descriptor);
    }
  }
}
