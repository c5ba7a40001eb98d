/** What adapters share for saying that a call only reads, searches or fetches. */
import { resolve } from 'node:path';
import type { Retrieval } from '../model/retrieval.ts';

/** The optional fields by which a tool call gets a plain line. */
export interface CallWords {
  retrievals?: Retrieval[];
  title?: string;
}

/** Each takes arguments as the model gave them, and gives nothing if the one that it needs is no text. */
export function reads(path: unknown, cwd: string, type: 'read' | 'list' = 'read'): CallWords {
  return isText(path) ? { retrievals: [{ type, targets: [absolute(path, cwd)] }] } : {};
}

export function searches(query: unknown, path: unknown, cwd: string): CallWords {
  const targets = [isText(path) ? absolute(path, cwd) : cwd];
  return isText(query) ? { retrievals: [{ type: 'search', targets, query }] } : {};
}

export function searchesWeb(query: unknown): CallWords {
  return { retrievals: [{ type: 'web-search', targets: [], ...(isText(query) && { query }) }] };
}

export function fetches(url: unknown): CallWords {
  return isText(url) ? { retrievals: [{ type: 'fetch', targets: [url] }] } : {};
}

/** `Skill: pdf`, from whichever of the details are given. */
export function titled(name: string, ...details: unknown[]): CallWords {
  const detail = details.filter((each) => isText(each) || typeof each === 'number').join(' ');
  return { title: detail ? `${name}: ${detail}`.slice(0, TITLE_LENGTH) : name };
}

const TITLE_LENGTH = 300;

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

/** An agent's tool expands `~` by itself. */
function absolute(path: string, cwd: string): string {
  return /^~(\/|$)/.test(path) ? path : resolve(cwd, path);
}
