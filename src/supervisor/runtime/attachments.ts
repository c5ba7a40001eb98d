import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../model/limits.ts';
import type { Image, Upload } from '../../model/message.ts';
import { Problem } from '../../model/problem.ts';
import { sha256 } from '../../system/sha256.ts';

/** The formats that every agent takes, by how their bytes begin. */
const FORMATS = { png: /^89504e47/, jpeg: /^ffd8ff/, gif: /^47494638/, webp: /^52494646.{8}57454250/ };

/** Reeve's own copies of attached images, so that a queued message does not depend on the person's file. */
export class Attachments {
  constructor(private readonly directory: string) {}

  save(session: string, uploads: Upload[] = []): Image[] | undefined {
    const checked = uploads.map(check);
    if (checked.length === 0) return undefined;
    mkdirSync(join(this.directory, session), { recursive: true, mode: 0o700 });
    return checked.map(({ name, bytes, format }) => {
      const path = join(this.directory, session, `${sha256(bytes).slice(0, 16)}.${format}`);
      writeFileSync(path, bytes, { mode: 0o600, flush: true });
      return { name, path, mediaType: `image/${format}` };
    });
  }

  remove(session: string): void {
    rmSync(join(this.directory, session), { recursive: true, force: true });
  }
}

function check({ name, base64 }: Upload) {
  const bytes = Buffer.from(base64, 'base64');
  const [format] =
    Object.entries(FORMATS).find(([, start]) => start.test(bytes.toString('hex', 0, 12))) ?? [];
  if (!format)
    throw new Problem(
      'usage',
      `${name} is not a PNG, JPEG, GIF or WebP image. Convert it, or name it in the text.`,
    );
  if (bytes.length > LIMITS.imageBytes) {
    throw new Problem('usage', `${name} is larger than ${LIMITS.imageBytes / 2 ** 20} MiB. Scale it down.`);
  }
  return { name, bytes, format };
}
