import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { LIMITS } from '../model/limits.ts';
import type { Upload } from '../model/message.ts';
import { Problem } from '../model/problem.ts';

/** Reads image files on the client's side, to go with a message. */
export async function readUploads(paths: string[]): Promise<Upload[]> {
  const uploads: Upload[] = [];
  let total = 0;
  for (const path of paths) {
    const file = await stat(path).catch(() => null);
    if (!file?.isFile()) throw new Problem('not-found', `There is no file ${path}. Check the path.`);
    total += file.size;
    if (total > LIMITS.messageImageBytes) {
      throw new Problem(
        'usage',
        `The images are larger than ${LIMITS.messageImageBytes / 2 ** 20} MiB together. Scale them down.`,
      );
    }
    uploads.push({ name: basename(path), base64: await readFile(path, 'base64') });
  }
  return uploads;
}
