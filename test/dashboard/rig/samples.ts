import type { AgentReport } from '../../../src/model/agent.ts';
import type { Item } from '../../../src/model/item.ts';
import type { Message } from '../../../src/model/message.ts';
import type { SessionRecord } from '../../../src/model/overview.ts';
import { type Question, type Request, type RequestContent, summarize } from '../../../src/model/request.ts';
import type { Session } from '../../../src/model/session.ts';
import { START } from './fake-clock.ts';

export const HOME = '/home/ada';
export const CWD = `${HOME}/shop`;

export const CAPABILITIES: Session['capabilities'] = {
  enforcement: 'sandbox',
  steer: true,
  compact: true,
  plan: true,
  nativeReview: true,
  questions: true,
  subagents: true,
  images: true,
  cost: false,
  denialReason: false,
  denialTakesOthers: false,
  survivesCrash: true,
};

export const CODEX: AgentReport = {
  name: 'codex',
  status: 'ready',
  executable: '/usr/bin/codex',
  version: '0.177.3',
  advice: null,
  caveats: ['It marks the directory as trusted.'],
  models: [
    { id: 'large', isDefault: true, efforts: [] },
    { id: 'small', isDefault: false, efforts: [] },
  ],
};

export const WORKING: Partial<Session> = {
  state: 'working',
  turn: { purpose: 'work', phase: 'running', startedAt: START },
};

/** Its id is its name. */
export function record(name: string, fields: Partial<Session> = {}, outbox: Message[] = []): SessionRecord {
  const mode = { model: 'large', effort: null, network: false, addDirs: [], plan: false };
  const session: Session = {
    id: name,
    name,
    agent: 'codex',
    profile: null,
    capabilities: CAPABILITIES,
    cwd: CWD,
    ownership: 'owned',
    agentSessionId: null,
    environment: {},
    settings: {},
    applied: null,
    mode: { ...mode, access: 'workspace', approvals: 'ask' },
    state: 'idle',
    link: 'open',
    turn: null,
    workingSubagents: 0,
    subagents: [],
    compactQueued: false,
    failure: null,
    activity: '',
    unread: false,
    context: { used: 62_000, size: 100_000 },
    tokens: null,
    costUsd: null,
    turnSpent: null,
    createdAt: START,
    stateSince: START,
    ...fields,
  };
  return { session, outbox, requests: [] };
}

export function asking(name: string, ...requests: Request[]): SessionRecord {
  const owned = requests.map((open) => ({ ...open, session: name }));
  return { ...record(name, { ...WORKING, state: 'needs-you' }), requests: owned };
}

type Bare<T> = T extends unknown ? Omit<T, 'reason' | 'extras'> & Partial<T> : never;

let opened = 0;

export function request(id: string, bare: Bare<RequestContent>, subagent: string | null = null): Request {
  const content = { reason: null, extras: [], ...bare };
  opened += 1;
  const facts = {
    id,
    session: '',
    key: id,
    blocking: true,
    digest: `digest-${id}`,
    openedAt: START + opened,
  };
  return { ...content, ...facts, subagent, summary: summarize(content) };
}

export function command(id: string, line = `run ${id}`): Request {
  return request(id, { kind: 'command', command: line, cwd: CWD });
}

export function question(text: string, labels: string[], fields: Partial<Question> = {}): Question {
  const options = labels.map((label) => ({ label, description: '' }));
  return {
    id: text,
    text,
    options,
    typed: 'nothing',
    multiple: false,
    optional: false,
    secret: false,
    ...fields,
  };
}

export function message(session: string, text: string, fields: Partial<Message> = {}): Message {
  const usual = { mode: 'follow-up', delivery: 'queued', note: null, position: 0, createdAt: START } as const;
  return { id: text, session, text, ...usual, ...fields };
}

export function said(session: string, seq: number, text: string): Item {
  return { kind: 'text', id: `item-${seq}`, session, seq, at: START, subagent: null, status: 'done', text };
}

export function ran(session: string, seq: number, line: string, output: string): Item {
  return { ...said(session, seq, line), kind: 'command', output, exitCode: 0, durationMs: 2100 };
}

export function numbered(count: number, line: (number: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');
}
