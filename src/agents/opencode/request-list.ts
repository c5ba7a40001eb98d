import { rmSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { readJson } from '../../system/files.ts';
import { Refusal } from '../contract.ts';
import type { Api } from './api.ts';
import { Asked } from './protocol.ts';

export interface Pending {
  channel: 'permission' | 'question';
  asked: Asked;
}

const List = z.array(Asked);

/**
 * What waits in a directory, for all its sessions. OpenCode fails to list its permissions while one of
 * them has an unset field, as most web requests do, so a session's own are also kept in a file.
 */
export class RequestList {
  /** The last reading had only the kept permissions to go by. */
  isPartial = false;

  constructor(
    private readonly api: Api,
    private readonly file: string,
  ) {}

  async read(): Promise<Pending[]> {
    const listed = await this.api
      .read(List, (client) => client.permission.list())
      .catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
    this.isPartial = !listed;
    const permissions = listed ?? readJson(this.file, List) ?? [];
    const questions = await this.api.read(List, (client) => client.question.list());
    return [
      ...permissions.map((asked) => ({ channel: 'permission' as const, asked })),
      ...questions.map((asked) => ({ channel: 'question' as const, asked })),
    ];
  }

  keep(open: Pending[]): void {
    const permissions = open.filter(({ channel }) => channel === 'permission').map(({ asked }) => asked);
    if (permissions.length === 0) rmSync(this.file, { force: true });
    else writeFileSync(this.file, JSON.stringify(permissions), { mode: 0o600 });
  }
}
