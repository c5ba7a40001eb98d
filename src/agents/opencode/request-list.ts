import { rmSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import type { Decision } from '../../model/decision.ts';
import type { RequestContent } from '../../model/request.ts';
import { type Clock, sleep } from '../../system/clock.ts';
import { readJson } from '../../system/files.ts';
import { Refusal } from '../contract.ts';
import { type Api, unlessNotFound } from './api.ts';
import { Asked, Message, type ToolPart } from './protocol.ts';
import { type CallRef, questionContent } from './requests.ts';

export interface Pending {
  channel: 'permission' | 'question';
  asked: Asked;
}

/** What differs between the versions in taking and answering requests. */
export interface RequestChannel {
  reply(pending: Pending, decision: Decision): Promise<void>;
  questionContent(asked: Asked): RequestContent;
  storedCall(sessionID: string, ref: CallRef): Promise<ToolPart | undefined>;
  keep?(open: Pending[]): void;
}

const CALL_WAIT_MS = 5000;

const List = z.array(Asked);

/**
 * What waits in a directory, for all its sessions. OpenCode fails to list its permissions while one of
 * them has an unset field, as most web requests do, so a session's own are also kept in a file.
 */
export class RequestList implements RequestChannel {
  /** The last reading had only the kept permissions to go by. */
  isPartial = false;
  readonly questionContent = questionContent;

  constructor(
    private readonly api: Api,
    private readonly file: string,
    private readonly clock: Clock,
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

  async reply({ channel, asked }: Pending, decision: Decision): Promise<void> {
    const requestID = asked.id;
    const reason = (decision.type === 'deny' && decision.reason?.trim()) || undefined;
    const replied = this.api.call(({ permission, question }) => {
      if (channel === 'permission')
        return permission.reply({
          requestID,
          reply: decision.type === 'approve' ? 'once' : 'reject',
          message: reason,
        });
      if (decision.type === 'answer') return question.reply({ requestID, answers: decision.answers });
      // A dismissal carries no words, so a reason goes in the place of the answer.
      if (reason) return question.reply({ requestID, answers: [[`I decline to answer: ${reason}`]] });
      return question.reject({ requestID });
    });
    await replied.catch(unlessNotFound);
  }

  /** A tool can ask before OpenCode has recorded its input. */
  async storedCall(sessionID: string, ref: CallRef): Promise<ToolPart | undefined> {
    const { api, clock } = this;
    const address = { sessionID, messageID: ref.messageID };
    for (const deadline = clock.now() + CALL_WAIT_MS; clock.now() < deadline; await sleep(clock, 20)) {
      const stored = await api
        .read(Message, (client) => client.session.message(address))
        .catch(unlessNotFound);
      const call = stored?.parts
        .filter((part) => part.type === 'tool')
        .find(({ callID }) => callID === ref.callID);
      if (call && call.state.status !== 'pending') return call;
    }
    return undefined;
  }

  keep(open: Pending[]): void {
    const permissions = open.filter(({ channel }) => channel === 'permission').map(({ asked }) => asked);
    if (permissions.length === 0) rmSync(this.file, { force: true });
    else writeFileSync(this.file, JSON.stringify(permissions), { mode: 0o600 });
  }
}
