import { readFileSync } from 'node:fs';
import type { Image } from '../model/message.ts';
import { describeError } from '../model/problem.ts';
import { Refusal } from './contract.ts';

/** Throws a `Refusal`, as the message has not gone out. */
export function base64Of({ name, path }: Image): string {
  try {
    return readFileSync(path, 'base64');
  } catch (error) {
    throw new Refusal(`Cannot read the image ${name} (${describeError(error)}). Attach it again.`);
  }
}
